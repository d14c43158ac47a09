//! Failures, and how they are shown on standard error.

use std::io::Write;

use isel_dsl::{Diagnostic, Diagnostics, Sources, Span};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// As rustc shows them, in colour on a terminal
    Human,
    /// One object a line
    Json,
}

pub enum Failure {
    Description(Diagnostics, Sources),
    Compilation(isel::Error),
    /// One that has no place in a file.
    Plain(String),
    Usage(clap::Error),
    Several(Vec<Failure>),
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Failure::Plain(message)
    }
}

impl From<(Diagnostics, Sources)> for Failure {
    fn from((mistakes, sources): (Diagnostics, Sources)) -> Failure {
        Failure::Description(mistakes, sources)
    }
}

impl From<isel::Error> for Failure {
    fn from(error: isel::Error) -> Failure {
        Failure::Compilation(error)
    }
}

impl Failure {
    /// A success if there are none.
    pub fn all(failures: Vec<Failure>) -> Result<(), Failure> {
        if failures.is_empty() { Ok(()) } else { Err(Failure::Several(failures)) }
    }

    pub fn show(&self, format: Format) {
        let has_colour = anstream::stderr().current_choice() != anstream::ColorChoice::Never;
        let text = match format {
            Format::Human => self.texts(has_colour).join("\n\n"),
            Format::Json => self.objects().iter().map(Value::to_string).collect::<Vec<_>>().join("\n"),
        };
        // If even this fails, the exit status is all that is left to say.
        let _ = writeln!(anstream::stderr(), "{}", text.trim_end());
    }

    fn texts(&self, has_colour: bool) -> Vec<String> {
        let render = if has_colour { Diagnostic::render_in_colour } else { Diagnostic::render };
        match self {
            Failure::Description(mistakes, sources) => mistakes.iter().map(|one| render(one, sources)).collect(),
            Failure::Compilation(error) => vec![if has_colour { format!("{error:#}") } else { error.to_string() }],
            Failure::Plain(message) if has_colour => vec![format!("\x1b[1;91merror\x1b[0m: {message}")],
            Failure::Plain(message) => vec![format!("error: {message}")],
            Failure::Usage(error) if has_colour => vec![error.render().ansi().to_string()],
            Failure::Usage(error) => vec![error.to_string()],
            Failure::Several(failures) => failures.iter().flat_map(|failure| failure.texts(has_colour)).collect(),
        }
    }

    fn objects(&self) -> Vec<Value> {
        let (message, places) = match self {
            Failure::Several(failures) => return failures.iter().flat_map(Failure::objects).collect(),
            Failure::Description(mistakes, sources) => {
                return mistakes.iter().map(|mistake| described(mistake, sources)).collect();
            }
            Failure::Compilation(error) => {
                let place = |place: &isel::Place| {
                    let (line, column) = place.line_and_column.unzip();
                    json!({ "file": place.input, "line": line, "column": column, "function": place.function })
                };
                (error.message().into(), error.place().map(place).into_iter().collect())
            }
            Failure::Plain(message) => (message.clone(), vec![]),
            Failure::Usage(error) => (error.to_string().trim_start_matches("error: ").into(), vec![]),
        };
        let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
        vec![object("error", lines.next().unwrap_or_default(), places, lines.collect(), self.texts(false).concat())]
    }
}

/// Shows what the `dump` statements said.
pub fn dumps(sources: &Sources, format: Format) {
    for (span, text) in &sources.dumps {
        note_at(&format!("{}: ", sources.place(*span)), vec![place(*span, "", sources)], text, format);
    }
}

pub fn note(text: &str, format: Format) {
    note_at("", vec![], text, format);
}

fn note_at(prefix: &str, places: Vec<Value>, text: &str, format: Format) {
    let line = format!("{prefix}note: {text}");
    let line = if format == Format::Json { object("note", text, places, vec![], line).to_string() } else { line };
    // A note that cannot be shown is no reason to fail.
    let _ = writeln!(std::io::stderr(), "{line}");
}

fn object(severity: &str, message: &str, places: Vec<Value>, notes: Vec<&str>, rendered: String) -> Value {
    json!({ "severity": severity, "message": message, "places": places, "notes": notes, "rendered": rendered })
}

fn described(mistake: &Diagnostic, sources: &Sources) -> Value {
    let labels = mistake.labels().iter().map(|(span, label)| place(*span, label, sources));
    let trail = mistake.trail().iter().map(|&span| place(span, "instantiated here", sources));
    let notes = mistake.advice().iter().map(String::as_str).collect();
    object("error", mistake.message(), labels.chain(trail).collect(), notes, mistake.render(sources))
}

fn place(span: Span, label: &str, sources: &Sources) -> Value {
    let file = sources.file(span);
    let column = |at: u32| 1 + file.text[..at as usize].chars().rev().take_while(|&last| last != '\n').count();
    json!({
        "file": file.path.to_string_lossy(), "label": label, "line": sources.line(span), "column": column(span.start),
        "end_line": sources.line(Span { start: span.end, ..span }), "end_column": column(span.end),
    })
}
