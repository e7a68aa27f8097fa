//! The loop of one turn: it listens to the runtime, the clock and the database until something ends it.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::time::Duration;

use rolecall_library::{Error, Project, Result};
use rolecall_sessions::records::{
    ActiveTurn, ApprovalRequest, Decision, Ending, Event, Session, SessionStatus, StopReason,
    is_in_run,
};
use tokio::task::JoinSet;
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::Turn;
use super::denials::Denials;
use super::gate::{Call, Concern, Gate, Verdict};
use super::prepare::prepare;
use super::provider_error::in_words;
use super::recorder::Recorder;
use super::workers::Workers;
use crate::blocking;
use crate::runtime::{Answer, Conversation, Exit, Installed, Question, Signal, Ticket};
use crate::tools::{AgentTool, explain};

/// How often the database is asked for a cancel or a decision from another process.
const POLL: Duration = Duration::from_millis(100);

/// Runs a turn that has been claimed, and always records how it ended.
pub async fn run(
    project: Project,
    session: Session,
    active: ActiveTurn,
    installed: Installed,
    turn: Turn,
) -> Result<Session> {
    let mut recorder = Recorder::new(active, turn.observer.clone());
    let workers = Arc::new(Workers::new(&project, &session.id, &turn));
    let ending = run_conversation(
        &project,
        &session,
        &installed,
        &turn,
        &workers,
        &mut recorder,
    )
    .await;
    let ending =
        ending.unwrap_or_else(|error| Ending::error(StopReason::LaunchFailed, explain(error)));
    workers.stop().await;
    let last_text = recorder.last_text.take();
    let mut ended = recorder.finish(ending)?;
    // The session that sent the prompt gets the answer as it was given. Its own transcript hides the secrets.
    if turn.from.is_some() && ended.status == SessionStatus::Completed {
        ended.output = last_text.or(ended.output);
    }
    Ok(ended)
}

async fn run_conversation(
    project: &Project,
    session: &Session,
    installed: &Installed,
    turn: &Turn,
    workers: &Arc<Workers>,
    recorder: &mut Recorder,
) -> Result<Ending> {
    recorder.show(Event::Prompt {
        text: turn.text.clone(),
        from: turn.from.clone(),
    });
    let inputs = (
        project.clone(),
        session.clone(),
        installed.runtime,
        Arc::clone(workers),
    );
    let prepared = blocking(move || prepare(&inputs.0, &inputs.1, inputs.2, &inputs.3)).await?;
    for text in prepared.notices {
        recorder.record(Event::Notice { text })?;
    }

    let denials = Denials::new(
        &session.grant,
        &prepared.launch.tools,
        is_in_run(project, session)?,
    );
    let mut driver = Driver {
        conversation: Conversation::start(installed, &prepared.launch, project.environment())?,
        gate: Gate::new(project, &session.grant, &prepared.launch),
        denials,
        own_tools: prepared.own_tools,
        calls: JoinSet::new(),
        waiting: Vec::new(),
        iterations: 0,
        phase: Phase::Starting,
        runtime: installed.title(),
        session,
        turn,
        workers,
        recorder,
    };
    let stop = driver.run().await;
    driver.end(stop).await
}

/// Why the loop ended.
enum Stop {
    Ended(Ending),
    /// The runtime went away by itself; its exit will say why.
    RuntimeGone,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        fail(StopReason::RuntimeFailed, explain(error))
    }
}

#[derive(PartialEq)]
enum Phase {
    Starting,
    Working,
    /// The agent has nothing more to do, and only its Workers keep the turn open.
    Settled,
}

/// `Ok` carries on.
type Step = Result<(), Stop>;

struct Driver<'a> {
    session: &'a Session,
    turn: &'a Turn,
    workers: &'a Arc<Workers>,
    recorder: &'a mut Recorder,
    conversation: Conversation,
    gate: Gate,
    denials: Denials,
    own_tools: Vec<Arc<dyn AgentTool>>,
    /// Calls to Rolecall's own tools, each ending in its ticket and its answer.
    calls: JoinSet<(Ticket, Answer)>,
    /// Calls that wait for a person, by their approval's id.
    waiting: Vec<(i64, Question)>,
    iterations: u64,
    phase: Phase,
    /// Its name, since advice such as "run /login" means nothing without it.
    runtime: &'static str,
}

impl Driver<'_> {
    async fn run(&mut self) -> Stop {
        let limit = self
            .session
            .grant
            .effective
            .timeout
            .map_or(Duration::MAX, Duration::from_millis);
        let mut deadline = std::pin::pin!(sleep(limit));
        let mut poll = interval(POLL);
        poll.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            let step = tokio::select! {
                biased;
                () = self.turn.cancel.cancelled() => Err(Stop::Ended(SessionStatus::Cancelled.into())),
                () = &mut deadline => {
                    Err(fail(StopReason::Timeout, format!("it ran past its timeout of {} ms", limit.as_millis())))
                }
                reason = self.workers.blocked() => Err(fail(StopReason::ApprovalNeeded, reason)),
                _ = poll.tick() => self.poll(),
                Some(call) = self.calls.join_next() => {
                    let (ticket, answer) = call.unwrap_or_else(|task| resume_unwind(task.into_panic()));
                    self.conversation.answer(&ticket, answer);
                    Ok(())
                }
                () = self.workers.idle(), if self.phase == Phase::Settled => self.continue_with_worker_results(),
                signal = self.conversation.next() => match signal {
                    Some(signal) => self.handle(signal).await,
                    None => Err(Stop::RuntimeGone),
                },
            };
            if let Err(stop) = step {
                return stop;
            }
        }
    }

    async fn end(self, stop: Stop) -> Result<Ending> {
        let ((events, exit), ()) = tokio::join!(self.conversation.end(), self.workers.stop());
        events
            .into_iter()
            .try_for_each(|event| self.recorder.record(event))?;
        let reason = if self.phase == Phase::Starting {
            StopReason::LaunchFailed
        } else {
            StopReason::RuntimeFailed
        };
        Ok(match stop {
            Stop::Ended(ending) => ending,
            Stop::RuntimeGone => Ending::error(reason, describe_exit(self.runtime, &exit)),
        })
    }

    async fn handle(&mut self, signal: Signal) -> Step {
        let said = |words| format!("{}: {words}", self.runtime);
        match signal {
            Signal::Ready => self.prompt(&self.turn.text),
            Signal::Delta(text) => self.recorder.stream(&text),
            Signal::Event(event) => {
                if let Event::ToolResult {
                    call_id, is_error, ..
                } = &event
                {
                    self.gate.call_ended(call_id, !is_error);
                }
                self.denials.observe(&event);
                self.recorder.record(event)?;
            }
            Signal::Iteration => {
                // A runtime counts only within one prompt, and news from Workers is another.
                self.check_iterations()?;
                self.iterations += 1;
            }
            Signal::Permission(question) => self.judge(question).await?,
            Signal::Call(question) => self.call(question),
            Signal::OutOfIterations => return Err(self.out_of_iterations()),
            Signal::Settled(Ok(())) => self.phase = Phase::Settled,
            Signal::Settled(Err(reason)) => {
                return Err(fail(StopReason::ModelError, said(in_words(reason))));
            }
            Signal::Unable(reason) => return Err(fail(StopReason::LaunchFailed, said(reason))),
            Signal::Unreadable(cause) => {
                let reason = format!("it sent a message that Rolecall cannot read: {cause}");
                return Err(fail(StopReason::RuntimeFailed, said(reason)));
            }
            Signal::Models(_) | Signal::Send(_) | Signal::SendSoon(_) => {}
        }
        Ok(())
    }

    async fn judge(&mut self, question: Question) -> Step {
        let call = Call {
            matches_ask_rule: question.matches_ask_rule,
            ..Call::decode(&question.call_id, &question.tool, &question.input)
        };
        let answer = match self.gate.judge(&call).await {
            Verdict::Allow => Ok(String::new()),
            Verdict::Ask(concern) => return self.ask(question, &concern),
            Verdict::Refuse(reason) => {
                self.denials.add_call(&call.name);
                Err(reason)
            }
        };
        self.conversation.answer(&question.ticket, answer);
        Ok(())
    }

    fn ask(&mut self, question: Question, concern: &Concern) -> Step {
        if !self.turn.attended {
            // The call stays unanswered, since a denial would let the model carry on. Ending the turn drops it.
            self.recorder.record(Event::Decided {
                call_id: question.call_id,
                decision: Decision::Denied,
            })?;
            let message = nobody_to_ask(&question.tool, concern);
            return Err(fail(StopReason::ApprovalNeeded, message));
        }
        let approval = self.recorder.request_approval(&ApprovalRequest {
            tool: &question.tool,
            input: &question.input,
            target: concern.target.as_deref(),
            reason: concern.reason.as_deref(),
        })?;
        self.waiting.push((approval.id, question));
        Ok(())
    }

    fn call(
        &mut self,
        Question {
            tool,
            input,
            ticket,
            ..
        }: Question,
    ) {
        let Some(own) = self.own_tools.iter().find(|own| own.spec().name == tool) else {
            return self
                .conversation
                .answer(&ticket, Err(format!("This session may not use `{tool}`.")));
        };
        let call = Arc::clone(own).call(input);
        self.calls
            .spawn(async move { (ticket, call.await.map(|result| result.to_string())) });
    }

    fn poll(&mut self) -> Step {
        self.recorder.save_draft()?;
        if self.recorder.active.is_cancel_requested()? {
            return Err(Stop::Ended(SessionStatus::Cancelled.into()));
        }
        for (id, question) in std::mem::take(&mut self.waiting) {
            let Some(decision) = self.recorder.active.decision(id)? else {
                self.waiting.push((id, question));
                continue;
            };
            self.recorder.record(Event::Decided {
                call_id: question.call_id,
                decision,
            })?;
            let answer = match decision {
                Decision::Approved => Ok(String::new()),
                Decision::Denied => {
                    self.denials.add_call(&question.tool);
                    Err("The user denied this call.".to_owned())
                }
            };
            self.conversation.answer(&question.ticket, answer);
        }
        Ok(())
    }

    /// Ends the turn, unless Workers finished whose results the agent has not seen.
    fn continue_with_worker_results(&mut self) -> Step {
        let Some(news) = self.workers.take_unseen_results() else {
            if self.workers.had_a_denial() {
                self.denials.add_workers_call();
            }
            return Err(Stop::Ended(self.denials.ending()));
        };
        self.check_iterations()?;
        self.recorder.record(Event::Notice {
            text: "The agent is given its subagents' results.".into(),
        })?;
        self.prompt(&news);
        Ok(())
    }

    fn prompt(&mut self, text: &str) {
        self.phase = Phase::Working;
        self.conversation.prompt(text);
    }

    /// Whether the budget has room for one more reply.
    fn check_iterations(&self) -> Step {
        let cap = self.session.grant.effective.max_iterations;
        if cap.is_some_and(|cap| self.iterations >= cap) {
            Err(self.out_of_iterations())
        } else {
            Ok(())
        }
    }

    fn out_of_iterations(&self) -> Stop {
        let cap = self
            .session
            .grant
            .effective
            .max_iterations
            .unwrap_or_default();
        fail(
            StopReason::MaxIterations,
            format!("it was not done after its `maxIterations` of {cap}"),
        )
    }
}

fn fail(reason: StopReason, message: String) -> Stop {
    Stop::Ended(Ending::error(reason, message))
}

fn nobody_to_ask(tool: &str, concern: &Concern) -> String {
    let start = format!("`{tool}` needs approval and nobody was there to give it.");
    match &concern.reason {
        Some(reason) => format!(
            "{start} {reason} Such a call always asks, so run it in a terminal or the window"
        ),
        None => format!(
            "{start} Run it in a terminal or the window, or start the session with `--authorization yolo`"
        ),
    }
}

fn describe_exit(runtime: &str, Exit { status, stderr }: &Exit) -> String {
    let status = status.map_or(String::new(), |status| format!(" ({status})"));
    format!("{runtime} stopped unexpectedly{status}\n{stderr}")
        .trim_end()
        .to_owned()
}
