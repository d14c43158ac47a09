//! Mistakes in a description, and how they are shown.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Sources, Span};

/// One mistake. The first label is its place; the others are places that explain it.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    message: String,
    labels: Vec<(Span, String)>,
    help: Vec<String>,
    trail: Vec<Span>,
}

/// How many instantiations are listed; those between the innermost and the outermost are only counted.
const TRAIL_SHOWN: usize = 3;

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::without_place(message).label(span, "")
    }

    pub fn without_place(message: impl Into<String>) -> Diagnostic {
        Diagnostic(Box::new(Parts { message: message.into(), labels: vec![], help: vec![], trail: vec![] }))
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.0.labels.push((span, text.into()));
        self
    }

    pub fn help(mut self, text: impl Into<String>) -> Diagnostic {
        self.0.help.push(text.into());
        self
    }

    /// Suggests the known name that is nearest to a misspelt one, if any is near.
    pub fn suggest<'a>(self, wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let lower = wrong.to_lowercase();
        let distance = |name: &str| strsim::damerau_levenshtein(&lower, &name.to_lowercase());
        match known.into_iter().map(|name| (distance(name), strsim::levenshtein(wrong, name), name)).min() {
            Some((distance, _, name))
                if distance <= wrong.len().div_ceil(3) && distance < wrong.len().max(name.len()) =>
            {
                self.help(format!("did you mean `{name}`?"))
            }
            _ => self,
        }
    }

    /// Adds the places that instantiated the faulty text, innermost first, unless there are some already.
    pub fn within(mut self, trail: &[Span]) -> Diagnostic {
        if self.0.trail.is_empty() {
            self.0.trail = trail.to_vec();
        }
        self
    }

    pub fn span(&self) -> Option<Span> {
        self.0.labels.first().map(|label| label.0)
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The places, each with what it has to do with the mistake.
    pub fn labels(&self) -> &[(Span, String)] {
        &self.0.labels
    }

    pub fn advice(&self) -> &[String] {
        &self.0.help
    }

    /// The places that instantiated the faulty text, innermost first.
    pub fn trail(&self) -> &[Span] {
        &self.0.trail
    }

    pub fn render(&self, sources: &Sources) -> String {
        self.render_with(Renderer::plain(), sources)
    }

    /// With a terminal's codes for colours.
    pub fn render_in_colour(&self, sources: &Sources) -> String {
        self.render_with(Renderer::styled(), sources)
    }

    fn render_with(&self, renderer: Renderer, sources: &Sources) -> String {
        let Parts { message, labels, help, trail } = &*self.0;
        let mut group = Group::with_title(Level::ERROR.primary_title(message));
        let mut files: Vec<u32> = vec![];
        for (span, _) in labels {
            if files.contains(&span.file) {
                continue;
            }
            files.push(span.file);
            let annotations = labels.iter().enumerate().filter(|(_, label)| label.0.file == span.file);
            let annotations = annotations.map(|(index, (span, text))| {
                let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(span.range()).label(Some(text).filter(|text| !text.is_empty()).map(String::as_str))
            });
            let file = sources.file(*span);
            group =
                group.element(Snippet::source(&file.text).path(file.path.to_string_lossy()).annotations(annotations));
        }
        let own = self.span().map(|span| sources.place(span));
        let mut places: Vec<String> = trail.iter().map(|&site| sources.place(site)).collect();
        places.retain(|place| Some(place) != own.as_ref());
        places.dedup();
        if !places.is_empty() {
            if places.len() > TRAIL_SHOWN {
                let folded = format!("{} more", places.len() - TRAIL_SHOWN + 1);
                places.splice(1..places.len() - 1, [folded]);
            }
            group = group.element(Level::NOTE.message(format!("instantiated at {}", places.join(", from "))));
        }
        renderer.render(&[group.elements(help.iter().map(|text| Level::HELP.message(text)))])
    }
}

/// The mistakes of one run. A place is reported once, however often it is instantiated.
#[derive(Debug, Default)]
pub struct Diagnostics {
    kept: Vec<Diagnostic>,
    repeats: usize,
}

impl Diagnostics {
    const LIMIT: usize = 20;
    const REPEATS: usize = 1_000;

    /// The first of `all` by their places. Those with no place come last.
    pub fn in_source_order(mut all: Vec<Diagnostic>, sources: &Sources) -> Diagnostics {
        all.sort_by_cached_key(|one| one.span().map_or(vec![u32::MAX], |span| sources.position(span)));
        let mut first = Diagnostics::default();
        all.into_iter().for_each(|one| first.push(one));
        first
    }

    pub(crate) fn sorted(self, sources: &Sources) -> Diagnostics {
        Diagnostics::in_source_order(self.kept, sources)
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_repeat = diagnostic.span().is_some() && self.kept.iter().any(|known| known.span() == diagnostic.span());
        self.repeats += usize::from(is_repeat);
        if !is_repeat && self.kept.len() < Diagnostics::LIMIT {
            self.kept.push(diagnostic);
        }
    }

    /// Keeps the error of a failed step, so that checking can go on.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Diagnostic> {
        self.kept.iter()
    }

    /// Whether it is useless to go on.
    pub(crate) fn is_full(&self) -> bool {
        self.kept.len() >= Diagnostics::LIMIT || self.repeats >= Diagnostics::REPEATS
    }

    pub fn render(&self, sources: &Sources) -> String {
        self.kept.iter().map(|diagnostic| diagnostic.render(sources) + "\n").collect::<Vec<_>>().join("\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Diagnostics {
        Diagnostics { kept: vec![diagnostic], repeats: 0 }
    }
}
