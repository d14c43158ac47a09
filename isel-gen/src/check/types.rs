//! Type inference for one rule: variables that are unified, and narrowed to classes and to finite sets.

use isel_dsl::{Diagnostic, Span};
use isel_nodes::{Class, Type};

use crate::Result;
use crate::model::{Derivation, Path, TypeExpr};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) struct Variable(usize);

#[derive(Clone)]
pub(super) struct Domain {
    pub class: Class,
    pub set: Option<Vec<Type>>,
    /// What last narrowed it.
    pub span: Span,
}

pub(super) fn show_types(types: &[Type]) -> String {
    types.iter().map(|ty| format!("`{ty:?}`")).collect::<Vec<_>>().join(" or ")
}

impl Domain {
    pub fn show(&self) -> String {
        match (&self.set, self.class) {
            (Some(set), _) => show_types(set),
            (_, Class::Int) => "an integer".into(),
            _ => "a float".into(),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Inference {
    parents: Vec<usize>,
    domains: Vec<Domain>,
    /// The last variable is derived from the one before it. A double is recorded as the inverse of a half.
    relations: Vec<(Derivation, Variable, Variable, Span)>,
}

fn derive(derivation: Derivation, ty: Type) -> Option<Type> {
    match derivation {
        Derivation::Half => (ty.is_int() && ty.bits().is_multiple_of(2)).then(|| ty.half()),
        Derivation::Lane => ty.is_vector().then(|| ty.element()),
        _ => Some(ty.as_int()),
    }
}

impl Inference {
    pub fn fresh(&mut self, class: Class, span: Span) -> Variable {
        self.parents.push(self.parents.len());
        self.domains.push(Domain { class, set: None, span });
        Variable(self.parents.len() - 1)
    }

    pub fn concrete(&mut self, ty: Type, span: Span) -> Variable {
        let variable = self.fresh(Class::Any, span);
        self.domains[variable.0].set = Some(vec![ty]);
        variable
    }

    pub fn derived(&mut self, derivation: Derivation, from: Variable, span: Span) -> Variable {
        let is_int = matches!(derivation, Derivation::Half | Derivation::Double | Derivation::AsInt);
        let new = self.fresh(if is_int { Class::Int } else { Class::Any }, span);
        self.relations.push(if derivation == Derivation::Double {
            (Derivation::Half, new, from, span)
        } else {
            (derivation, from, new, span)
        });
        new
    }

    pub fn root(&self, mut variable: Variable) -> Variable {
        while self.parents[variable.0] != variable.0 {
            variable.0 = self.parents[variable.0];
        }
        variable
    }

    pub fn domain(&self, variable: Variable) -> &Domain {
        &self.domains[self.root(variable).0]
    }

    /// Tells whether anything changed.
    fn narrow(&mut self, variable: Variable, other: &Domain) -> Result<bool> {
        let root = self.root(variable).0;
        let domain = &mut self.domains[root];
        let class = if domain.class == Class::Any { other.class } else { domain.class };
        let mut set = domain.set.clone().or_else(|| other.set.clone());
        if let Some(set) = &mut set {
            set.retain(|ty| class.contains(*ty) && other.set.as_ref().is_none_or(|others| others.contains(ty)));
        }
        if set.as_ref().is_some_and(Vec::is_empty) || ![Class::Any, class].contains(&other.class) {
            let error = Diagnostic::without_place("these types cannot agree");
            return Err(error
                .label(other.span, format!("this is {}", other.show()))
                .label(domain.span, format!("this is {}", domain.show())));
        }
        let changed = set != domain.set || class != domain.class;
        if set != domain.set || changed && set.is_none() {
            domain.span = other.span;
        }
        (domain.class, domain.set) = (class, set);
        Ok(changed)
    }

    pub fn restrict(&mut self, variable: Variable, set: Vec<Type>, span: Span) -> Result<bool> {
        self.narrow(variable, &Domain { class: Class::Any, set: Some(set), span })
    }

    pub fn unify(&mut self, a: Variable, b: Variable) -> Result<bool> {
        let (a, b) = (self.root(a), self.root(b));
        if a != b {
            self.narrow(a, &self.domains[b.0].clone())?;
            self.parents[b.0] = a.0;
        }
        Ok(a != b)
    }

    /// Follows the relations until they say nothing new.
    pub fn solve(&mut self) -> Result<()> {
        let relations = self.relations.clone();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (index, &(derivation, from, to, span)) in relations.iter().enumerate() {
                if self.root(from) == self.root(to) && derivation != Derivation::AsInt {
                    return Err(Diagnostic::new(
                        span,
                        "this type would have to be both itself and one of another width",
                    ));
                }
                for &(_, other_from, other_to, _) in relations[..index].iter().filter(|other| other.0 == derivation) {
                    if self.root(from) == self.root(other_from) {
                        changed |= self.unify(to, other_to)?;
                    } else if derivation == Derivation::Half && self.root(to) == self.root(other_to) {
                        changed |= self.unify(from, other_from)?;
                    }
                }
                changed |= self.relate(derivation, from, to, span)?;
            }
        }
        Ok(())
    }

    fn relate(&mut self, derivation: Derivation, from: Variable, to: Variable, span: Span) -> Result<bool> {
        let (sources, results) = (self.domain(from).set.clone(), self.domain(to).set.clone());
        match (derivation, sources, results) {
            (Derivation::Wider, ..) => self.narrow(to, &Domain { class: self.domain(from).class, set: None, span }),
            (_, Some(sources), _) => {
                let narrowed =
                    self.restrict(to, sources.iter().filter_map(|&ty| derive(derivation, ty)).collect(), span)?;
                let results = self.domain(to).set.clone().unwrap_or_default();
                let fits = |ty: &Type| derive(derivation, *ty).is_some_and(|result| results.contains(&result));
                Ok(narrowed | self.restrict(from, sources.into_iter().filter(fits).collect(), span)?)
            }
            (Derivation::Half, _, Some(halves)) => {
                self.restrict(from, halves.into_iter().map(Type::double).collect(), span)
            }
            _ => Ok(false),
        }
    }

    /// How generated code finds the type, given the variables of the matched values.
    pub fn express(&self, variable: Variable, matched: &[(Path, Variable)]) -> Result<TypeExpr> {
        self.search(variable, matched, self.relations.len().min(4)).ok_or_else(|| {
            Diagnostic::new(self.domain(variable).span, "the type of this is not determined")
                .help("state it, as in `(i32 (zext $x))`")
        })
    }

    fn search(&self, variable: Variable, matched: &[(Path, Variable)], steps: usize) -> Option<TypeExpr> {
        let is_same = |other: Variable| self.root(other) == self.root(variable);
        if let Some(&[ty]) = self.domain(variable).set.as_deref() {
            return Some(TypeExpr::Concrete(ty));
        } else if let Some((path, _)) = matched.iter().find(|(_, other)| is_same(*other)) {
            return Some(TypeExpr::Of(path.clone()));
        }
        // The shortest way is tried first, so that no type is found by a detour through itself.
        (0..steps).find_map(|steps| {
            self.relations.iter().find_map(|&(derivation, from, to, _)| {
                let (derivation, base) = match derivation {
                    _ if is_same(to) => (derivation, from),
                    Derivation::Half if is_same(from) => (Derivation::Double, to),
                    _ => return None,
                };
                Some(TypeExpr::Derived(derivation, Box::new(self.search(base, matched, steps)?)))
            })
        })
    }
}
