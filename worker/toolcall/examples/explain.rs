//! Prints what commands would do, and the mean time that the analysis took. Nothing is run.
//!
//! Standard input holds one command a line, bare or as a JSON string. The argument is the tool's name, `Bash` if absent.
//! A line may also be a whole call: `{"name": "Read", "input": {…}}`.

use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use hookgate_toolcall::{Call, Recipient, analyze};
use serde_json::{Value, json};

fn main() -> std::io::Result<()> {
    let name = std::env::args().nth(1).unwrap_or_else(|| "Bash".to_owned());
    let (mut output, mut spent, mut count) = (std::io::stdout().lock(), Duration::ZERO, 0);
    for line in std::io::stdin().lock().lines() {
        let line = line?;
        let call = match serde_json::from_str(&line) {
            Ok(call @ Value::Object(_)) => call,
            Ok(Value::String(command)) => json!({"input": {"command": command}}),
            _ => json!({"input": {"command": line}}),
        };
        let (name, input) = (call["name"].as_str().unwrap_or(&name), &call["input"]);
        let start = Instant::now();
        let effects = analyze(&Call { name, tool_type: None, input });
        let elapsed = start.elapsed();
        (spent, count) = (spent + elapsed, count + 1);
        let steps = effects.steps.iter().map(|step| {
            let classes: Vec<_> = step.risks.iter().map(|risk| risk.name()).collect();
            let recipients: Vec<_> = step.recipients.iter().map(Recipient::name).collect();
            json!({
                "program": step.program, "paths": step.paths, "hosts": step.hosts, "commands": classes,
                "sendsTo": recipients, "contexts": step.contexts,
            })
        });
        let steps: Vec<_> = steps.collect();
        let (command, micros) = (&input["command"], elapsed.as_micros());
        writeln!(
            output,
            "{}",
            json!({"command": command, "steps": steps, "outsideContent": effects.outside_content, "truncated": effects.truncated, "micros": micros})
        )?;
    }
    eprintln!("{count} commands, {:?} each", spent / count.max(1));
    Ok(())
}
