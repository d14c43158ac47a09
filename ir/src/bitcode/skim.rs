//! The module block. Function bodies are only located.

use std::borrow::Cow;

use isel_nodes::Type;

use super::codes::module::*;
use super::codes::symbol;
use super::metadata::MetadataTable;
use super::stream::{Entry, Scope, Stream};
use super::{MAGIC, Tables, WRAPPER_MAGIC, alignment, block, text};
use crate::convention::Convention;
use crate::link::{Format, Input};
use crate::module::BodySource;
use crate::types::stated_space;
use crate::{
    Attributes, Composite, Error, Function, Global, GlobalKind, Linkage, Module, Parameter, Result, Role, Text, Value,
    Variable,
};

/// Text takes about this many bytes for each byte of bitcode.
const TEXT_RATIO: u32 = 8;

struct Skimmer<'a, 'm> {
    module: &'m mut Module<'a>,
    tables: Tables<'a>,
    role: Role,
    /// Where names are kept from LLVM 5 on.
    strings: Option<&'a [u8]>,
    metadata: MetadataTable<'a>,
    /// The globals that wait for a constant, with its id.
    initialisers: Vec<(usize, u64)>,
    /// The functions that have bodies, in the order of the bodies.
    defined: std::collections::VecDeque<usize>,
}

pub(crate) fn skim<'a>(module: &mut Module<'a>, input: &mut Input<'a>, bytes: &'a [u8]) -> Result<()> {
    let mut stream = unwrap(bytes, input.base)?;
    let (mut scope, mut fields, mut start, mut strings) = (Scope::TOP, vec![], None, &[][..]);
    // What follows the last block is padding.
    while stream.remaining_bits() >= 64 {
        match stream.next(&mut scope, &mut fields)? {
            Entry::Block(block::MODULE) if start.replace(stream).is_some() => {
                return Err(Error::unsupported(stream.place(), "bitcode with several modules is not supported"));
            }
            Entry::Block(block::STRINGS) => stream.records(block::STRINGS, &Default::default(), |stream, _, _| {
                strings = stream.blob;
                Ok(())
            })?,
            Entry::Block(_) => _ = stream.skip()?,
            _ => break,
        }
    }
    let stream = start.ok_or_else(|| stream.malformed("it holds no module"))?;
    let (info, types, attribute_lists, parameter_groups, constants, scopes) = Default::default();
    let tables = Tables {
        stream,
        info,
        types,
        attribute_lists,
        parameter_groups,
        first_global: input.first_global,
        global_count: 0,
        constants,
        scopes,
        stack_space: 0,
        namespace: module.namespace(),
        metadata_count: usize::MAX,
    };
    let (metadata, initialisers, defined) = Default::default();
    let mut skimmer =
        Skimmer { module, tables, role: input.role, strings: Some(strings), metadata, initialisers, defined };
    skimmer.module_block(stream)?;
    skimmer.finish(input)?;
    input.format = Format::Bitcode(Box::new(skimmer.tables));
    Ok(())
}

/// The stream after the magic number, without any wrapper.
fn unwrap(bytes: &[u8], base: u32) -> Result<Stream<'_>> {
    let (mut header, mut inner) = (Stream::new(bytes, base), Some((bytes, 0)));
    if bytes.starts_with(&WRAPPER_MAGIC) {
        let [_, _, offset, size] = [(); 4].map(|()| header.fixed(32) as usize);
        inner = bytes.get(offset..offset + size).map(|inner| (inner, offset as u32));
    }
    let (inner, offset) =
        inner.filter(|(inner, _)| inner.starts_with(&MAGIC)).ok_or_else(|| header.malformed("its wrapper is empty"))?;
    Ok(Stream::new(inner, base + offset).at(base + offset + MAGIC.len() as u32))
}

fn linkage(code: u64) -> Linkage {
    match code {
        2 => Linkage::Appending,
        3 | 9 | 13 | 14 => Linkage::Internal,
        7 => Linkage::ExternWeak,
        8 => Linkage::Common,
        12 => Linkage::AvailableExternally,
        1 | 4 | 16 | 18 => Linkage::Weak,
        10 | 17 => Linkage::WeakOdr,
        11 | 19 => Linkage::LinkOnceOdr,
        _ => Linkage::External,
    }
}

impl<'a> Skimmer<'a, '_> {
    fn module_block(&mut self, mut stream: Stream<'a>) -> Result<()> {
        let (mut scope, mut fields) = (stream.enter(block::MODULE, &self.tables.info)?, vec![]);
        loop {
            match stream.next(&mut scope, &mut fields)? {
                Entry::End => return Ok(()),
                Entry::Block(id) => self.block(id, &mut stream)?,
                Entry::Record(code) => self.record(&stream, code, &fields)?,
            }
        }
    }

    fn block(&mut self, id: u64, stream: &mut Stream<'a>) -> Result<()> {
        let (tables, module) = (&mut self.tables, &mut *self.module);
        let info = if id == block::FUNCTION { Default::default() } else { tables.info.clone() };
        match id {
            block::INFO => tables.info.read(stream),
            block::TYPES => stream.records(id, &info, |stream, code, fields| {
                tables.types.record(stream, code, fields, &mut module.types)
            }),
            block::ATTRIBUTE_GROUPS => {
                stream.records(id, &info, |stream, _, fields| tables.attribute_group(stream, fields, module))
            }
            block::ATTRIBUTE_LISTS | block::SCOPES => stream.records(id, &info, |_, _, fields| {
                if id == block::SCOPES {
                    tables.scopes.push(text(fields))
                } else {
                    tables.attribute_lists.push(fields.to_vec())
                }
                Ok(())
            }),
            block::CONSTANTS => tables.constants.read(stream, &info),
            block::METADATA if self.role == Role::Program => {
                tables.read_metadata(stream, 0, &mut self.metadata, &mut module.debug)
            }
            block::SYMBOLS if self.strings.is_none() => stream.records(id, &info, |stream, code, fields| {
                let (Some(&value), Some(name)) =
                    (fields.first(), fields.get(if code == symbol::FUNCTION { 2 } else { 1 }..))
                else {
                    return Ok(());
                };
                let global = module.globals[tables.first_global..].get_mut(value as usize);
                global
                    .map(|global| global.name = text(name).into())
                    .ok_or_else(|| stream.malformed("a name is for no global"))
            }),
            block::FUNCTION => self.body(stream),
            _ => stream.skip().map(drop),
        }
    }

    fn body(&mut self, stream: &mut Stream<'a>) -> Result<()> {
        let index = self.defined.pop_front().ok_or_else(|| stream.malformed("a body is for no function"))?;
        let ((start, width), end, input) = (stream.skip()?, stream.place(), self.module.inputs.len());
        if let GlobalKind::Function(function) = &mut self.module.globals[index].kind {
            function.body =
                Some(BodySource { input, start, end, detail: width, weight: (end - start).saturating_mul(TEXT_RATIO) });
        }
        self.tables.metadata_count = self.metadata.items.len();
        if self.role == Role::Library || self.module.debug.nodes.is_empty() {
            return Ok(());
        }
        self.tables.read_local_metadata(index, (start, width), &mut self.metadata, &mut self.module.debug)
    }

    fn record(&mut self, stream: &Stream, code: u64, fields: &[u64]) -> Result<()> {
        match (code, fields) {
            (VERSION, [1]) => self.strings = None,
            (VERSION, [2]) => {}
            (VERSION, _) => return Err(Error::unsupported(stream.place(), "this version of bitcode is not supported")),
            (TRIPLE, _) if self.role == Role::Program => _ = self.module.triple.get_or_insert(text(fields).into()),
            (DATA_LAYOUT, _) => self.tables.stack_space = stated_space(&text(fields), b'A') as u32,
            (ASSEMBLY, _) => self.module.assembly.extend(
                text(fields)
                    .split(|&byte| byte == b'\n')
                    .filter(|line| !line.is_empty())
                    .map(|line| line.to_vec().into()),
            ),
            (VARIABLE | FUNCTION | ALIAS, _) => self.global(stream, code, fields)?,
            (OLD_ALIAS | IFUNC, _) => {
                return Err(Error::unsupported(
                    stream.place(),
                    "`ifunc`s and aliases from before LLVM 3.8 are not supported",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn global(&mut self, stream: &Stream, code: u64, fields: &[u64]) -> Result<()> {
        let (place, index, types) = (stream.place(), self.module.globals.len(), &self.tables.types);
        let malformed = || stream.malformed("a global is cut short");
        let (name, fields): (Text, _) = match (self.strings, fields) {
            (None, _) => (Text::default(), fields),
            (Some(strings), &[offset, size, ref rest @ ..]) => (
                Cow::Borrowed(
                    strings.get(offset as usize..).and_then(|rest| rest.get(..size as usize)).ok_or_else(malformed)?,
                ),
                rest,
            ),
            _ => return Err(malformed()),
        };
        let (&[ty, second, third, linkage_code], rest) = fields.split_first_chunk().ok_or_else(malformed)?;
        let field = |index: usize| rest.get(index).copied().unwrap_or(0);
        let (space, kind) = match code {
            VARIABLE if field(3) != 0 => return Err(Error::unsupported(place, "`thread_local` is not supported")),
            VARIABLE => {
                let (ty, space) = if second & 2 != 0 {
                    (ty, second >> 2)
                } else {
                    (types.pointee(ty), types.get(ty, place)?.space().into())
                };
                self.initialisers.extend(third.checked_sub(1).map(|id| (index, id)));
                (
                    space,
                    GlobalKind::Variable(Variable {
                        ty: types.get(ty, place)?,
                        initializer: None,
                        is_constant: second & 1 != 0,
                        align: alignment(field(0)),
                    }),
                )
            }
            FUNCTION if field(6) != 0 || field(9) != 0 => {
                return Err(Error::unsupported(place, "data before a function's code is not supported"));
            }
            FUNCTION => {
                self.defined.extend((third == 0).then_some(index));
                let is_kernel = Convention::Numbered(second).is_kernel(&name, place)?;
                (field(12), GlobalKind::Function(self.function(types.pointee(ty), is_kernel, field(0), place)?))
            }
            _ => {
                self.initialisers.push((index, third));
                (second, GlobalKind::Alias(Value::NONE))
            }
        };
        if space > Type::MAX_ADDRESS_SPACE.into() {
            return Err(Error::limit(place, format!("address spaces go up to {}", Type::MAX_ADDRESS_SPACE)));
        }
        self.module.globals.push(Global {
            linkage: linkage(linkage_code),
            space: space as u32,
            ..Global::new(name, place, kind)
        });
        self.tables.global_count += 1;
        Ok(())
    }

    fn function(&self, signature: u64, is_kernel: bool, list: u64, place: u32) -> Result<Function<'a>> {
        let Some(Composite::Function { result, parameters, variadic }) =
            self.module.types.composite(self.tables.types.get(signature, place)?)
        else {
            return Err(Error::invalid(place, "this bitcode is damaged: a function has another type"));
        };
        let plain = |&ty: &Type| Parameter { ty, ..Parameter::default() };
        let (mut result, mut parameters) = (plain(result), parameters.iter().map(plain).collect::<Vec<_>>());
        self.tables.decorate(list, signature, &mut result, &mut parameters, place)?;
        let groups = self.tables.group_keys(list).collect();
        let attributes = Attributes { own: vec![], groups };
        Ok(Function { result, parameters, variadic: *variadic, is_kernel, attributes, body: None, builtin: None })
    }

    fn finish(&mut self, input: &mut Input<'a>) -> Result<()> {
        let module = &mut *self.module;
        if !self.defined.is_empty() {
            return Err(self.tables.stream.malformed("a function's body is missing"));
        }
        for &(index, id) in &self.initialisers {
            let place = module.globals[index].place;
            let value = self.tables.module_constant(id, module, place)?;
            match &mut module.globals[index].kind {
                GlobalKind::Variable(variable) if variable.ty == module.constants[value].ty => {
                    variable.initializer = Some(value)
                }
                GlobalKind::Alias(target) => *target = value,
                _ => return Err(Error::invalid(place, "this bitcode is damaged: an initialiser has the wrong type")),
            }
        }
        let mut unnamed = 0..;
        input.names.reserve(self.tables.global_count);
        for (index, global) in module.globals.iter_mut().enumerate().skip(input.first_global) {
            if global.name.is_empty() {
                global.name = format!("__unnamed_{}", unnamed.next().unwrap_or(0)).into_bytes().into();
            }
            if input.names.insert(global.name.clone(), index as u32).is_some() {
                return Err(Error::invalid(global.place, format!("`@{}` is defined twice", global.shown())));
            }
        }
        self.tables.add_named_metadata(&self.metadata, module)
    }
}
