//! The top level of a module. Function bodies are only located.

use isel_nodes::{Op, Type};

use super::{Globals, Lexer, Parser};
use crate::link::{Format, Input};
use crate::module::BodySource;
use crate::{
    Composite, Error, Function, Global, GlobalKind, Linkage, Metadata, Module, Parameter, Result, Role, Text, Value,
    Variable,
};

impl<'a> Module<'a> {
    pub(crate) fn skim_text(&mut self, input: &mut Input<'a>, text: &'a [u8]) -> Result<()> {
        if matches!(
            text,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=255, 0, 1..=255, 0, ..] | [0, 1..=255, 0, 1..=255, ..]
        ) {
            return Err(Error::invalid(input.base, "this text is in UTF-16; save it as UTF-8"));
        }
        let (module, is_program) = (self, input.role == Role::Program);
        let (namespace, first_constant) = (module.namespace(), module.constants.next());
        let mut parser = Parser {
            lexer: Lexer::new(
                text,
                input.base,
                input.base + if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 },
            ),
            types: &mut module.types,
            graph: &mut module.constants,
            globals: Globals::Growing(&mut module.globals, &mut input.names),
            stack: vec![],
            depth: 0,
            metadata_uses: vec![],
            namespace,
            layout: &[],
        };
        while !parser.rest().is_empty() {
            let start = parser.lexer;
            match (parser.peek(), parser.take_word()) {
                (b'@', _) => parser.variable()?,
                (b'%', _) => parser.named_type()?,
                (b'$', word) => parser.comdat(word)?,
                (b'!', _) => {
                    let key = parser.digits_from(1).map(|(number, _)| namespace.key(number));
                    let name = parser.raw_name()?;
                    parser.expect(b'=')?;
                    if key.is_some_and(|key| !module.numbered_metadata.insert(key)) {
                        return Err(Error::invalid(
                            start.place(),
                            format!("`!{}` is defined twice", name.escape_ascii()),
                        ));
                    } else if let Some(key) = key.filter(|_| is_program)
                        && let Some(node) = parser.debug_node()?
                    {
                        module.debug.nodes.insert(key, node);
                        continue;
                    }
                    match (key, parser.metadata()?) {
                        (Some(key), Metadata::Tuple(items)) => drop(module.metadata.insert(key, items)),
                        (None, Metadata::Tuple(items)) if is_program => {
                            module.named_metadata.entry(name.into()).or_default().extend(items)
                        }
                        _ => {}
                    }
                }
                (b'^', _) => {
                    parser.raw_name()?;
                    parser.summary_entry()?;
                }
                (_, word @ (b"define" | b"declare")) => parser.function(word == b"define")?,
                (_, b"attributes") => {
                    parser.expect(b'#')?;
                    let number = parser.key()?;
                    parser.expect(b'=').and_then(|()| parser.expect(b'{'))?;
                    module
                        .attribute_groups
                        .entry(number)
                        .or_default()
                        .extend(parser.function_attributes(|_| false)?.own);
                    parser.expect(b'}')?;
                }
                (_, b"target") if parser.eat_word("triple") => {
                    module.triple = module.triple.take().or(Some(parser.assigned_string()?).filter(|_| is_program))
                }
                (_, b"target") if parser.eat_word("datalayout") => {
                    parser.expect(b'=')?;
                    parser.layout = parser.quoted_from(0)?;
                    parser.string()?;
                }
                (_, b"source_filename") => drop(parser.assigned_string()?),
                (_, b"module") if parser.eat_word("asm") => module.assembly.push(parser.string()?),
                (_, b"uselistorder" | b"uselistorder_bb") => parser.use_list_order()?,
                _ => return Err(start.expected("a function, a global or another top-level item")),
            }
        }
        input.format = Format::Text(text, parser.layout);
        parser.metadata_uses.into_iter().try_for_each(|(key, place)| module.require_metadata(key, place))?;
        module.sort_globals(input, first_constant);
        Ok(())
    }

    /// Metadata comes last, so this also finds a file that has been cut short of its kernels' annotations.
    pub(super) fn require_metadata(&self, key: u64, place: u32) -> Result<()> {
        let undefined = || Error::invalid(place, format!("`!{}` is not defined", key as u32));
        self.numbered_metadata.contains(&key).then_some(()).ok_or_else(undefined)
    }

    /// Puts the input's globals in the order that bitcode has them in, so that both forms give the same output.
    fn sort_globals(&mut self, input: &mut Input<'a>, first_constant: Value) {
        let first = input.first_global;
        let mut globals: Vec<(usize, Global)> = self.globals.drain(first..).enumerate().collect();
        let rank = |global: &Global| {
            (matches!(global.kind, GlobalKind::Alias(_)), matches!(global.kind, GlobalKind::Function(_)), global.place)
        };
        globals.sort_by_key(|(_, global)| rank(global));
        let mut moved = vec![0; globals.len()];
        for (old, global) in globals {
            moved[old] = self.globals.len() as u32;
            self.globals.push(global);
        }
        input.names.values_mut().for_each(|index| *index = moved[*index as usize - first]);
        for value in (first_constant.0..self.constants.next().0).map(Value) {
            if self.constants[value].op == Op::Symbol {
                self.constants[value].data = moved[self.constants[value].data as usize - first].into();
            }
        }
    }
}

impl<'a> Parser<'a, '_> {
    fn assigned_string(&mut self) -> Result<Text<'a>> {
        self.expect(b'=')?;
        self.string()
    }

    fn named_type(&mut self) -> Result<()> {
        let (place, name) = (self.place(), self.name()?);
        self.expect(b'=')?;
        self.expect_word("type")?;
        let ty = if self.eat_word("opaque") { self.types.intern(Composite::Opaque, place)? } else { self.ty()? };
        self.types.define(&name, ty, place)
    }

    fn comdat(&mut self, word: &[u8]) -> Result<()> {
        if word == b"$" {
            self.string()?;
        }
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        self.take_word();
        Ok(())
    }

    fn summary_entry(&mut self) -> Result<()> {
        self.expect(b'=')?;
        self.take_word();
        self.expect(b':')?;
        if self.peek() == b'(' { self.skip_bracketed(b'(', b')') } else { self.number().map(drop) }
    }

    pub(super) fn use_list_order(&mut self) -> Result<()> {
        let distance = memchr::memchr(b'{', self.rest()).unwrap_or(0);
        self.advance(distance);
        self.skip_bracketed(b'{', b'}')
    }

    /// Reads the linkage, and the words around it that do not change the code.
    fn linkage(&mut self) -> Result<Option<Linkage>> {
        let mut linkage = None;
        loop {
            let stated = match self.word() {
                b"external" => Some(Linkage::External),
                b"private" | b"internal" => Some(Linkage::Internal),
                b"weak" | b"linkonce" => Some(Linkage::Weak),
                b"weak_odr" => Some(Linkage::WeakOdr),
                b"linkonce_odr" => Some(Linkage::LinkOnceOdr),
                b"common" => Some(Linkage::Common),
                b"appending" => Some(Linkage::Appending),
                b"available_externally" => Some(Linkage::AvailableExternally),
                b"extern_weak" => Some(Linkage::ExternWeak),
                b"dso_local"
                | b"dso_preemptable"
                | b"default"
                | b"hidden"
                | b"protected"
                | b"dllimport"
                | b"dllexport"
                | b"unnamed_addr"
                | b"local_unnamed_addr" => linkage,
                b"thread_local" => return Err(Error::unsupported(self.place(), "`thread_local` is not supported")),
                _ => return Ok(linkage),
            };
            if linkage.is_some() && linkage != stated {
                return Err(Error::invalid(self.place(), "this global already has a linkage"));
            }
            linkage = stated;
            self.take_word();
        }
    }

    fn define_global(
        &mut self,
        name: Text<'a>,
        place: u32,
        linkage: Linkage,
        space: u32,
        kind: GlobalKind<'a>,
    ) -> Result<()> {
        let index = self.global_index(name, place)?;
        if let Globals::Growing(globals, _) = &mut self.globals {
            let global = &mut globals[index as usize];
            if !matches!(global.kind, GlobalKind::Undefined) {
                return Err(Error::invalid(place, format!("`@{}` is defined twice", global.shown())));
            }
            (global.place, global.linkage, global.space, global.kind) = (place, linkage, space, kind);
        }
        Ok(())
    }

    fn variable(&mut self) -> Result<()> {
        let (place, name) = (self.place(), self.global_name()?);
        self.global_index(name.clone(), place)?;
        self.expect(b'=')?;
        let linkage = self.linkage()?;
        let mut space = self.address_space()?.unwrap_or(0);
        self.eat_word("externally_initialized");
        let start = self.lexer;
        let mut kind = match self.take_word() {
            word @ (b"global" | b"constant") => {
                let ty = self.ty()?;
                let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
                let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
                GlobalKind::Variable(Variable { ty, initializer, is_constant: word == b"constant", align: 0 })
            }
            b"alias" => {
                self.ty()?;
                self.expect(b',')?;
                let is_bare = matches!(self.word(), b"getelementptr" | b"bitcast" | b"addrspacecast" | b"inttoptr");
                let target = if is_bare { self.constant(Type::VOID)? } else { self.typed_constant()? };
                space = self.graph[target].ty.space();
                GlobalKind::Alias(target)
            }
            b"ifunc" => return Err(Error::unsupported(start.place(), "`ifunc` is not supported")),
            _ => return Err(start.expected("`global`, `constant` or `alias`")),
        };
        while self.eat(b',') {
            if self.peek() == b'!' {
                self.attachment()?;
            } else if let GlobalKind::Variable(variable) = &mut kind
                && self.eat_word("align")
            {
                variable.align = self.alignment()?;
            } else if ["section", "partition", "code_model"].iter().any(|word| self.eat_word(word)) {
                self.string()?;
            } else if self.word() == b"comdat"
                || self.word().starts_with(b"sanitize_")
                || self.word().starts_with(b"no_sanitize_")
            {
                self.skip_word_and_arguments()?;
            } else {
                return Err(self.expected("a property of a variable, such as `align`"));
            }
        }
        self.function_attributes(|parser| parser.peek() != b'"' && parser.word() != b"align")?;
        self.define_global(name, place, linkage.unwrap_or(Linkage::External), space, kind)
    }

    /// Reads a parameter list. `name` reads what may follow each parameter's attributes.
    pub(super) fn parameters(&mut self, mut name: impl FnMut(&mut Self, Parameter) -> Result<()>) -> Result<bool> {
        let mut variadic = false;
        self.expect(b'(')?;
        self.list(b')', |parser| {
            if variadic {
                return Err(Error::invalid(parser.place(), "nothing can follow `...`"));
            }
            variadic = parser.eat_word("...");
            if variadic {
                return Ok(());
            }
            let mut parameter = Parameter { ty: parser.ty()?, ..Parameter::default() };
            parser.parameter_attributes(&mut parameter)?;
            name(parser, parameter)
        })?;
        Ok(variadic)
    }

    fn function(&mut self, has_body: bool) -> Result<()> {
        while self.peek() == b'!' {
            self.attachment()?;
        }
        let linkage = self.linkage()?.unwrap_or(Linkage::External);
        let convention = self.convention()?;
        let mut result = Parameter::default();
        self.parameter_attributes(&mut result)?;
        result.ty = self.ty()?;
        if self.peek() != b'@' {
            return Err(self.expected("the name of a function"));
        }
        let (place, name) = (self.place(), self.global_name()?);
        let is_kernel = convention.is_kernel(&name, place)?;
        let (start, mut parameters) = (self.place(), vec![]);
        let variadic = self.parameters(|parser, parameter| {
            parameters.push(parameter);
            if parser.peek() == b'%' { parser.raw_name().map(drop) } else { Ok(()) }
        })?;
        self.linkage()?;
        let space = self.address_space()?.unwrap_or(0);
        let attributes = self.function_attributes(|parser| {
            matches!(
                parser.word(),
                b"define"
                    | b"declare"
                    | b"attributes"
                    | b"target"
                    | b"source_filename"
                    | b"module"
                    | b"uselistorder"
                    | b"personality"
                    | b"prefix"
                    | b"prologue"
            )
        })?;
        if self.eat_word("personality") {
            self.typed_constant()?;
        } else if matches!(self.word(), b"prefix" | b"prologue") {
            return Err(Error::unsupported(self.place(), "data before a function's code is not supported"));
        }
        let mut body = None;
        if has_body {
            while self.peek() == b'!' {
                self.attachment()?;
            }
            let open = self.place();
            self.skip_bracketed(b'{', b'}')?;
            body = Some(BodySource {
                input: self.namespace.input,
                start,
                detail: open,
                end: self.place(),
                weight: self.place() - open,
            });
        }
        let function = Function { result, parameters, variadic, is_kernel, attributes, body, builtin: None };
        self.define_global(name, place, linkage, space, GlobalKind::Function(function))
    }
}
