//! The chat completions API, as Pi calls it.

use serde_json::{Value, json};

use super::{INPUT_TOKENS, OUTPUT_TOKENS, Reply, Request, ToolResult, items, text_of};

pub fn read(body: Value) -> Request {
    let mut request = Request {
        model: text_of(&body["model"]),
        reasoning: body["reasoning_effort"].as_str().map(str::to_owned),
        tools: items(&body["tools"])
            .map(|tool| text_of(&tool["function"]["name"]))
            .collect(),
        ..Request::default()
    };
    for message in items(&body["messages"]) {
        let text = text_of(&message["content"]);
        match message["role"].as_str() {
            Some("user") => {
                request = Request {
                    prompt: text,
                    step: 0,
                    results: Vec::new(),
                    ..request
                }
            }
            Some("assistant") => request.step += 1,
            Some("tool") => request.results.push(ToolResult {
                text,
                is_error: false,
            }),
            _ => request.system.push_str(&text),
        }
    }
    Request { body, ..request }
}

pub fn stream(_: &Request, reply: &Reply, number: usize) -> String {
    let event = |choice: Value, usage: Value| {
        format!(
            "data: {}\n\n",
            json!({"id": format!("reply-{number}"), "choices": [choice], "usage": usage})
        )
    };
    let delta = |delta: Value| event(json!({"index": 0, "delta": delta}), Value::Null);
    let finish = |reason: &str| {
        let usage = json!({"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS});
        event(
            json!({"index": 0, "delta": {}, "finish_reason": reason}),
            usage,
        ) + "data: [DONE]\n\n"
    };
    match reply {
        Reply::Text(text) => delta(json!({"content": text})) + &finish("stop"),
        Reply::Stream { pieces, .. } => {
            let deltas = pieces.iter().map(|text| delta(json!({"content": text})));
            deltas.collect::<String>() + &finish("stop")
        }
        Reply::CutOff(text) => delta(json!({"content": text})) + &finish("length"),
        Reply::Filtered(text) => delta(json!({"content": text})) + &finish("content_filter"),
        Reply::Stall(text) => delta(json!({"content": text})),
        Reply::Calls(calls) | Reply::CutOffCalls(calls) => {
            let calls = calls.iter().enumerate().map(|(index, (name, input))| {
                let function = json!({"name": name, "arguments": reply.input_text(input)});
                json!({"index": index, "id": format!("call_{number}_{index}"), "type": "function", "function": function})
            });
            let reason = if matches!(reply, Reply::Calls(_)) {
                "tool_calls"
            } else {
                "length"
            };
            delta(json!({"tool_calls": calls.collect::<Value>()})) + &finish(reason)
        }
        Reply::Fail | Reply::Hang => String::new(),
    }
}
