//! Resolves the names in the syntax tree, whether or not their statements could be evaluated.

use rustc_hash::FxHashMap;

use super::{Declared, Index, Role};
use crate::ast::{Binding, Body, Check, Declaration, Expr, ExprKind, Item, Name, Parent, Range, Statement, TypeName};
use crate::{Records, Span, Symbol};

pub(super) fn index(statements: &[Statement], records: &Records) -> Index {
    let (index, named, locals, closed, owner, last) = Default::default();
    let mut walker = Walker { records, index, named, locals, closed, owner, last };
    walker.statements(statements);
    walker.index
}

struct Walker<'a> {
    records: &'a Records,
    index: Index,
    /// The latest of each name: all global values count as `Def`, and a field may be of any record.
    named: FxHashMap<(Role, Symbol), usize>,
    /// The variables and parameters in scope, innermost last; `None` at the top level.
    locals: Option<Vec<(Symbol, usize)>>,
    /// The scopes that end at the next text that is seen.
    closed: Vec<usize>,
    owner: Option<usize>,
    last: Span,
}

impl Walker<'_> {
    fn see(&mut self, span: Span) {
        for id in self.closed.drain(..) {
            let scope = self.index.declared[id].scope.iter_mut().filter(|scope| scope.file == span.file);
            scope.for_each(|scope| scope.end = span.start.max(scope.start));
        }
        self.last = if span.file == self.last.file { Span { end: span.end.max(self.last.end), ..span } } else { span };
    }

    fn add(&mut self, name: &str, role: Role, span: Span, bases: Vec<usize>) -> usize {
        let (name, owner) = (name.into(), self.owner);
        self.index.declared.push(Declared {
            name,
            role,
            span,
            extent: span,
            scope: None,
            owner,
            bases,
            members: vec![],
        });
        self.index.declared.len() - 1
    }

    fn declare(&mut self, name: Name, role: Role, bases: Vec<usize>) -> usize {
        self.see(name.span);
        let id = self.add(self.records.text(name.symbol), role, name.span, bases);
        match (role, &mut self.locals) {
            (Role::Variable | Role::Parameter, Some(locals)) => {
                locals.push((name.symbol, id));
                self.index.declared[id].scope = Some(Span { end: u32::MAX, ..name.span });
            }
            (Role::Variable, None) => _ = self.named.insert((Role::Def, name.symbol), id),
            _ => _ = self.named.insert((role, name.symbol), id),
        }
        if let (Role::Parameter | Role::Field, Some(owner)) = (role, self.owner) {
            self.index.declared[owner].members.push(id);
        }
        id
    }

    fn scoped<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.as_ref().map(Vec::len);
        self.locals.get_or_insert_default();
        let result = step(self);
        let ended = self.locals.get_or_insert_default().drain(outer.unwrap_or(0)..);
        self.closed.extend(ended.map(|local| local.1));
        self.locals.take_if(|_| outer.is_none());
        result
    }

    fn inside(&mut self, id: usize, step: impl FnOnce(&mut Self)) {
        let outer = self.owner.replace(id);
        self.scoped(step);
        let (span, last) = (self.index.declared[id].span, self.last);
        self.index.declared[id].extent.end = if last.file == span.file { last.end.max(span.end) } else { span.end };
        self.owner = outer;
    }

    fn refer(&mut self, span: Span, id: Option<usize>) -> Vec<usize> {
        self.see(span);
        self.index.uses.extend(id.map(|id| (span, id)));
        id.into_iter().collect()
    }

    fn find(&self, role: Role, symbol: Symbol) -> Option<usize> {
        self.named.get(&(role, symbol)).copied()
    }

    fn among(&self, ids: &[usize], symbol: Symbol) -> Option<usize> {
        ids.iter().copied().find(|&id| self.index.declared[id].name == self.records.text(symbol))
    }

    fn local(&self, symbol: Symbol) -> Option<usize> {
        let variable = self.locals.iter().flatten().rfind(|local| local.0 == symbol).map(|local| local.1);
        variable.or_else(|| self.among(&self.index.fields(self.owner.as_slice()), symbol))
    }

    fn global(&mut self, symbol: Symbol) -> Option<usize> {
        self.find(Role::Def, symbol).or_else(|| {
            let def = self.records.find(self.records.text(symbol))?;
            let classes = def.classes().filter_map(|class| self.find(Role::Class, self.records.names.find(class)?));
            let id = self.add(def.name(), Role::Made, *def.trail().last()?, classes.collect());
            self.index.declared[id].owner = None;
            self.named.insert((Role::Def, symbol), id);
            Some(id)
        })
    }

    /// Where nothing tells the record, any field of that name will do.
    fn field(&mut self, of: &[usize], name: Name) -> Vec<usize> {
        self.refer(name.span, self.among(&self.index.fields(of), name.symbol).or(self.find(Role::Field, name.symbol)))
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Statement) {
        match statement {
            Statement::Include(statements) => self.statements(statements),
            Statement::Class(name, parameters, body) => {
                let id = self.declare(*name, Role::Class, vec![]);
                self.inside(id, |this| {
                    parameters.iter().for_each(|parameter| this.declaration(parameter, Role::Parameter));
                    this.body(id, body);
                });
            }
            Statement::Multiclass(name, parameters, parents, statements) => {
                let id = self.declare(*name, Role::Multiclass, vec![]);
                self.inside(id, |this| {
                    parameters.iter().for_each(|parameter| this.declaration(parameter, Role::Parameter));
                    parents.iter().for_each(|parent| _ = this.parent(parent, Role::Multiclass));
                    this.statements(statements);
                });
            }
            Statement::Def(head, name, body) => {
                let id = self.record(*head, name.as_ref(), Role::Def);
                self.inside(id, |this| this.body(id, body));
            }
            Statement::Defm(head, name, parents) => {
                let id = self.record(*head, name.as_ref(), Role::Defm);
                self.inside(id, |this| parents.iter().for_each(|parent| _ = this.parent(parent, Role::Multiclass)));
            }
            Statement::Defvar(name, value) => self.defvar(*name, value),
            Statement::Defset(ty, name, statements) => {
                let classes = self.type_name(ty);
                self.declare(*name, Role::Variable, classes);
                self.statements(statements);
            }
            Statement::Deftype(name, ty) => {
                let classes = self.type_name(ty);
                self.declare(*name, Role::Type, classes);
            }
            Statement::Let(bindings, statements) => self.scoped(|this| {
                bindings.iter().for_each(|binding| this.binding(&[], binding));
                this.statements(statements);
            }),
            Statement::Foreach(name, ranges, statements) => self.scoped(|this| {
                this.see(name.span);
                let items = this.ranges(ranges);
                this.declare(*name, Role::Variable, items);
                this.statements(statements);
            }),
            Statement::If(condition, then, otherwise) => {
                self.expr(condition);
                [then, otherwise].into_iter().for_each(|block| self.scoped(|this| this.statements(block)));
            }
            Statement::Check(check) => self.check(check),
        }
    }

    /// In a multiclass even a plain name is only the end of one.
    fn record(&mut self, head: Span, name: Option<&Expr>, role: Role) -> usize {
        self.see(head);
        match name.and_then(Expr::as_name).filter(|name| self.local(name.symbol).is_none()) {
            Some(name) if self.owner.is_none() => self.declare(name, role, vec![]),
            Some(name) => self.add(self.records.text(name.symbol), role, name.span, vec![]),
            None => {
                name.into_iter().for_each(|name| self.name_part(name));
                self.add("", role, head, vec![])
            }
        }
    }

    fn name_part(&mut self, part: &Expr) {
        match &part.kind {
            ExprKind::Name(symbol) => _ = self.refer(part.span, self.local(*symbol)),
            ExprKind::Paste(parts) => parts.iter().for_each(|part| self.name_part(part)),
            _ => _ = self.expr(part),
        }
    }

    fn body(&mut self, id: usize, body: &Body) {
        for parent in &body.parents {
            let class = self.parent(parent, Role::Class);
            self.index.declared[id].bases.extend(class);
        }
        for item in &body.items {
            match item {
                Item::Field(field) => self.declaration(field, Role::Field),
                Item::Let(binding) => self.binding(&[id], binding),
                Item::Defvar(name, value) => self.defvar(*name, value),
                Item::Check(check) => self.check(check),
            }
        }
    }

    fn defvar(&mut self, name: Name, value: &Expr) {
        self.see(name.span);
        let bases = self.expr(value);
        let id = self.declare(name, Role::Variable, bases);
        self.index.declared[id].extent.end = value.span.end;
    }

    fn declaration(&mut self, declaration: &Declaration, role: Role) {
        let classes = self.type_name(&declaration.ty);
        declaration.value.iter().for_each(|value| _ = self.expr(value));
        let id = self.declare(declaration.name, role, classes);
        declaration.value.iter().for_each(|value| self.index.declared[id].extent.end = value.span.end);
    }

    fn binding(&mut self, of: &[usize], binding: &Binding) {
        self.field(of, binding.name);
        self.ranges(&binding.bits);
        self.expr(&binding.value);
    }

    fn check(&mut self, check: &Check) {
        let (Check::Assert(_, message) | Check::Dump(message)) = check;
        if let Check::Assert(condition, _) = check {
            self.expr(condition);
        }
        self.expr(message);
    }

    fn parent(&mut self, Parent { name, arguments, span, .. }: &Parent, role: Role) -> Vec<usize> {
        let found = self.refer(name.span, self.find(role, name.symbol).or(self.find(Role::Class, name.symbol)));
        for (parameter, value) in arguments {
            if let (Some(parameter), Some(&id)) = (parameter, found.first()) {
                self.refer(parameter.span, self.among(&self.index.declared[id].members, parameter.symbol));
            }
            self.expr(value);
        }
        self.see(*span);
        found
    }

    fn type_name(&mut self, ty: &TypeName) -> Vec<usize> {
        match ty {
            TypeName::Bits(_) => vec![],
            TypeName::List(item) => self.type_name(item),
            TypeName::Named(Name { symbol, span }) => {
                self.refer(*span, self.find(Role::Class, *symbol).or(self.find(Role::Type, *symbol)))
            }
        }
    }

    fn ranges(&mut self, ranges: &[Range]) -> Vec<usize> {
        self.first_of(ranges.iter().flat_map(|range| [&range.first].into_iter().chain(&range.last)))
    }

    fn first_of<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<usize> {
        let all = exprs.into_iter().map(|expr| self.expr(expr));
        all.fold(vec![], |first, next| if first.is_empty() { next } else { first })
    }

    /// Gives the declarations from which the value, or each of its items, gets its fields.
    fn expr(&mut self, expr: &Expr) -> Vec<usize> {
        self.see(expr.span);
        match &expr.kind {
            ExprKind::Literal(_) => vec![],
            ExprKind::Name(symbol) => {
                let id = self.local(*symbol).or_else(|| self.global(*symbol));
                self.refer(expr.span, id)
            }
            ExprKind::List(items, ty) => {
                let first = self.first_of(items);
                ty.as_ref().map_or(first, |ty| self.type_name(ty))
            }
            ExprKind::Bits(parts) | ExprKind::Paste(parts) => self.first_of(parts),
            ExprKind::Dag(items) => self.first_of(items.iter().flat_map(|item| &item.value)),
            ExprKind::Instance(parent) => self.parent(parent, Role::Class),
            ExprKind::Member(base, name) => {
                let of = self.expr(base);
                self.field(&of, *name)
            }
            ExprKind::Slice(base, ranges, _) | ExprKind::BitSlice(base, ranges) => {
                (self.expr(base), self.ranges(ranges)).0
            }
            ExprKind::Operator(operator, ty, operands) => match (operator.0, &operands[..]) {
                ("foreach", [name, list, body]) => self.with_names(&[(name, list)], body).1,
                ("filter", [name, list, body]) => self.with_names(&[(name, list)], body).0,
                ("foldl", [start, list, total, name, body]) => self.with_names(&[(total, start), (name, list)], body).1,
                ("if", [condition, branches @ ..]) => (self.expr(condition), self.first_of(branches)).1,
                _ => {
                    let (stated, first) = (ty.as_ref().map(|ty| self.type_name(ty)), self.first_of(operands));
                    stated.unwrap_or(first)
                }
            },
        }
    }

    /// An operator that gives names to values. The results are for the first value and for the body.
    fn with_names(&mut self, names: &[(&Expr, &Expr)], body: &Expr) -> (Vec<usize>, Vec<usize>) {
        let values: Vec<Vec<usize>> = names.iter().map(|(_, value)| self.expr(value)).collect();
        let result = self.scoped(|this| {
            for ((name, _), bases) in names.iter().zip(&values) {
                name.as_name().into_iter().for_each(|name| _ = this.declare(name, Role::Variable, bases.clone()));
            }
            this.expr(body)
        });
        (values[0].clone(), result)
    }
}
