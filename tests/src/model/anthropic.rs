//! The messages API, as Claude Code calls it.

use serde_json::{Value, json};

use super::{
    INPUT_TOKENS, OUTPUT_TOKENS, OWN_TOOL_PREFIX, Reply, Request, ToolResult, items, text_of,
};

pub fn read(body: Value) -> Request {
    let name = |tool: &Value| {
        text_of(&tool["name"])
            .trim_start_matches(OWN_TOOL_PREFIX)
            .to_owned()
    };
    let mut request = Request {
        model: text_of(&body["model"]),
        reasoning: body["output_config"]["effort"].as_str().map(str::to_owned),
        system: text_of(&body["system"]),
        tools: items(&body["tools"]).map(name).collect(),
        ..Request::default()
    };
    for message in items(&body["messages"]) {
        match message["role"].as_str() {
            Some("assistant") => request.step += 1,
            Some("user") => read_user_message(&message["content"], &mut request),
            _ => {}
        }
    }
    Request { body, ..request }
}

pub fn stream(request: &Request, reply: &Reply, number: usize) -> String {
    let message = json!({
        "id": format!("msg_{number}"), "type": "message", "role": "assistant", "model": request.model,
        "content": [], "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 0},
    });
    let mut events = vec![json!({"type": "message_start", "message": message})];
    let blocks = match reply {
        Reply::Text(text) | Reply::Stall(text) | Reply::CutOff(text) | Reply::Filtered(text) => {
            vec![text_block(std::slice::from_ref(text))]
        }
        Reply::Stream { pieces, .. } => vec![text_block(pieces)],
        Reply::Calls(calls) | Reply::CutOffCalls(calls) => (calls.iter().enumerate())
            .map(|(index, (name, input))| {
                let (id, name) = (
                    format!("toolu_{number}_{index}"),
                    offered_name(request, name),
                );
                let start = json!({"type": "tool_use", "id": id, "name": name, "input": {}});
                (
                    start,
                    vec![json!({"type": "input_json_delta", "partial_json": reply.input_text(input)})],
                )
            })
            .collect(),
        Reply::Fail | Reply::Hang => return String::new(),
    };
    for (index, (start, deltas)) in blocks.into_iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        for delta in deltas {
            events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        }
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    if matches!(reply, Reply::Stall(_)) {
        events.pop();
    } else {
        let reason = match reply {
            Reply::Calls(_) => "tool_use",
            Reply::CutOff(_) | Reply::CutOffCalls(_) => "max_tokens",
            Reply::Filtered(_) => "refusal",
            _ => "end_turn",
        };
        let usage = json!({"output_tokens": OUTPUT_TOKENS});
        events.push(
            json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        );
        events.push(json!({"type": "message_stop"}));
    }
    events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", text_of(&event["type"])))
        .collect()
}

/// The start of a block of text, and its deltas.
fn text_block(pieces: &[String]) -> (Value, Vec<Value>) {
    let delta = |text| json!({"type": "text_delta", "text": text});
    (
        json!({"type": "text", "text": ""}),
        pieces.iter().map(delta).collect(),
    )
}

/// A user message is either tool results or a prompt, which Claude Code puts after its own reminders.
fn read_user_message(content: &Value, request: &mut Request) {
    let results: Vec<_> = items(content)
        .filter(|block| block["type"] == "tool_result")
        .map(|block| ToolResult {
            text: text_of(&block["content"]),
            is_error: block["is_error"] == true,
        })
        .collect();
    if results.is_empty() {
        request.prompt = text_of(
            items(content)
                .next_back()
                .map_or(content, |block| &block["text"]),
        );
        request.step = 0;
        request.results.clear();
    }
    request.results.extend(results);
}

fn offered_name(request: &Request, name: &str) -> String {
    let own = format!("{OWN_TOOL_PREFIX}{name}");
    if items(&request.body["tools"]).any(|tool| tool["name"] == own) {
        own
    } else {
        name.to_owned()
    }
}
