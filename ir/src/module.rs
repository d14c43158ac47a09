//! Everything in a module but the bodies of its functions.

use std::borrow::Cow;
use std::sync::Arc;

use isel_nodes::{Op, Type};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::{self, Builtin};
use crate::link::Input;
use crate::{DataLayout, DebugInfo, Error, Graph, Intrinsics, Layout, Result, Role, Types, Value, verify};

/// A name or a string of the input, which need not be UTF-8.
pub type Text<'a> = Cow<'a, [u8]>;

/// What the reader needs to know about the target.
#[derive(Clone, Copy, Debug, Default)]
pub struct Environment {
    pub data_layout: DataLayout,
    pub intrinsics: Intrinsics,
    /// The names of synchronisation scopes, by their number in an [`Access`](isel_nodes::Access).
    pub scopes: &'static [&'static str],
}

#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    pub(crate) inputs: Vec<Arc<Input<'a>>>,
    /// The place after the last input.
    pub(crate) end: u32,
    pub(crate) environment: Environment,
    pub triple: Option<Text<'a>>,
    /// The lines of `module asm`.
    pub assembly: Vec<Text<'a>>,
    pub types: Types,
    /// For each input, its variables, functions and aliases. A `Symbol` node holds an index into this.
    pub globals: Vec<Global<'a>>,
    /// Variables that lost their name to another, with its index and whether they were `common`.
    pub(crate) displaced: Vec<(usize, Variable, bool)>,
    pub debug: DebugInfo<'a>,
    /// Initialisers and the constants in metadata.
    pub constants: Graph,
    pub(crate) attribute_groups: FxHashMap<u64, Vec<(Text<'a>, Text<'a>)>>,
    pub(crate) named_metadata: FxHashMap<Text<'a>, Vec<Metadata<'a>>>,
    /// The keys of all the nodes in inputs of text.
    pub(crate) numbered_metadata: FxHashSet<u64>,
    pub(crate) metadata: FxHashMap<u64, Vec<Metadata<'a>>>,
}

#[derive(Clone, Debug)]
pub struct Global<'a> {
    pub name: Text<'a>,
    pub place: u32,
    pub linkage: Linkage,
    pub space: u32,
    pub kind: GlobalKind<'a>,
    pub is_from_library: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Linkage {
    External,
    /// `internal` or `private`.
    Internal,
    /// A different definition may replace this one.
    Weak,
    /// Only an equal definition may replace this one.
    WeakOdr,
    /// Like `WeakOdr`, and it may be left out where nothing uses it.
    LinkOnceOdr,
    Common,
    Appending,
    AvailableExternally,
    ExternWeak,
}

#[derive(Clone, Debug)]
pub enum GlobalKind<'a> {
    /// Mentioned, and not yet defined.
    Undefined,
    Variable(Variable),
    Function(Function<'a>),
    Alias(Value),
    /// Another input's global of the same name stands for it.
    Replaced(usize),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub ty: Type,
    pub initializer: Option<Value>,
    pub is_constant: bool,
    /// Zero where the input gives none.
    pub align: u64,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub result: Parameter,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    pub is_kernel: bool,
    pub attributes: Attributes<'a>,
    pub(crate) body: Option<BodySource>,
    pub(crate) builtin: Option<Builtin>,
}

impl Variable {
    /// The one that is stated, or else that of its type.
    pub fn alignment(&self, types: &Types) -> u64 {
        if self.align == 0 { types.layout(self.ty).align } else { self.align }
    }
}

/// Where a function's body is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BodySource {
    pub input: usize,
    /// The places that it takes. Text starts at the parameter list.
    pub start: u32,
    pub end: u32,
    /// In text, the place of the opening brace. In a built program, the function's index.
    pub detail: u32,
    /// About how many bytes it would take as text.
    pub weight: u32,
}

impl Function<'_> {
    pub fn has_body(&self) -> bool {
        self.body.is_some()
    }

    /// About the size of the body as text, as a measure of the work that it takes.
    pub fn body_bytes(&self) -> usize {
        self.body.map_or(0, |body| body.weight as usize)
    }

    pub fn prototype(&self) -> Prototype<'_> {
        Prototype { result: self.result, parameters: &self.parameters, variadic: self.variadic }
    }
}

/// The types and attributes with which a function is declared or called.
#[derive(Clone, Copy, Debug)]
pub struct Prototype<'a> {
    pub result: Parameter,
    /// Without the variable arguments.
    pub parameters: &'a [Parameter],
    pub variadic: bool,
}

/// A function's own attributes and the groups that it names. One without a value has an empty one.
#[derive(Clone, Debug, Default)]
pub struct Attributes<'a> {
    pub(crate) own: Vec<(Text<'a>, Text<'a>)>,
    pub(crate) groups: Vec<u64>,
}

/// A parameter, an argument or a result.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Parameter {
    pub ty: Type,
    pub passing: Passing,
    /// The type that `byval` or `byref` names.
    pub pointee: Type,
    /// Of the memory that a pointer refers to; zero where the input gives none.
    pub align: u64,
    pub stack_align: u64,
}

impl Parameter {
    /// The size and the alignment of what a `byval` pointer refers to.
    pub fn pointee_layout(&self, types: &Types) -> Layout {
        let layout = types.layout(self.pointee);
        if self.align == 0 { layout } else { Layout { align: self.align, ..layout } }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Passing: u8 {
        const ZERO_EXTEND = 1;
        const SIGN_EXTEND = 1 << 1;
        const BY_VALUE = 1 << 2;
        const BY_REFERENCE = 1 << 3;
        const NO_ALIAS = 1 << 4;
        const READ_ONLY = 1 << 5;
        /// A kernel's `byval` that is never written, so that its address may be taken without a copy.
        const GRID_CONSTANT = 1 << 6;
    }
}

impl Passing {
    pub(crate) fn of_string_attribute(key: &[u8]) -> Passing {
        if key == b"nvvm.grid_constant" { Passing::GRID_CONSTANT } else { Passing::empty() }
    }
}

#[derive(Clone, Debug)]
pub enum Metadata<'a> {
    Reference(u64),
    Tuple(Vec<Metadata<'a>>),
    Text(Text<'a>),
    /// A node of [`Module::constants`].
    Constant(Value),
    /// `null`, or debug information.
    Other,
}

impl<'a> Module<'a> {
    /// Lays out the types for a target, recognises its intrinsics, and verifies everything but the bodies.
    pub fn bind(&mut self, environment: Environment) -> Result<()> {
        self.environment = environment;
        self.types.seal(environment.data_layout)?;
        self.finish_linking();
        self.debug.resolve_scopes();
        for global in self.globals.iter_mut().filter(|global| global.name.starts_with(b"llvm.")) {
            let GlobalKind::Function(function) = &mut global.kind else { continue };
            if function.has_body() {
                return Err(Error::invalid(global.place, "an intrinsic cannot be defined"));
            }
            function.builtin = Some(builtins::recognise(&global.name, environment.intrinsics));
        }
        verify::module(self)
    }

    pub fn function(&self, index: usize) -> Option<&Function<'a>> {
        if let GlobalKind::Function(function) = &self.globals[index].kind { Some(function) } else { None }
    }

    pub fn is_in_library(&self, function: &Function) -> bool {
        function.body.is_some_and(|body| self.inputs[body.input].role == Role::Library)
    }

    /// The indices of the functions that have bodies.
    pub fn definitions(&self) -> impl Iterator<Item = usize> {
        (0..self.globals.len()).filter(|&index| self.function(index).is_some_and(Function::has_body))
    }

    /// The function that a global is, or is another name of.
    pub fn aliasee(&self, global: usize) -> Option<usize> {
        let next = |&global: &usize| match self.globals[global].kind {
            GlobalKind::Alias(target) => self.constants.global_behind(target),
            _ => None,
        };
        let chain = std::iter::successors(Some(global), next).take(crate::MAX_NESTING);
        chain.last().filter(|&last| self.function(last).is_some())
    }

    /// The value of a function's attribute.
    pub fn attribute<'m>(&'m self, function: &'m Function, key: &str) -> Option<&'m [u8]> {
        self.stated(&function.attributes.own, function.attributes.groups.iter().copied(), key)
    }

    pub(crate) fn stated<'m>(
        &'m self,
        own: &'m [(Text, Text)],
        groups: impl IntoIterator<Item = u64>,
        key: &str,
    ) -> Option<&'m [u8]> {
        let groups = groups.into_iter().filter_map(|group| self.attribute_groups.get(&group));
        let mut all = own.iter().chain(groups.flatten());
        all.find(|attribute| *attribute.0 == *key.as_bytes()).map(|attribute| &*attribute.1)
    }

    /// The tuples that `!name` lists.
    pub fn named_metadata(&self, name: &str) -> impl Iterator<Item = &[Metadata<'a>]> {
        self.named_metadata.get(name.as_bytes()).into_iter().flatten().filter_map(|item| self.tuple(item))
    }

    pub fn tuple<'m>(&'m self, metadata: &'m Metadata<'a>) -> Option<&'m [Metadata<'a>]> {
        match metadata {
            Metadata::Reference(number) => self.metadata.get(number).map(Vec::as_slice),
            Metadata::Tuple(items) => Some(items),
            _ => None,
        }
    }

    pub fn metadata_int(&self, metadata: &Metadata) -> Option<u64> {
        if let Metadata::Constant(value) = metadata { self.constants.constant(*value) } else { None }
    }

    /// The value of an integer in `!llvm.module.flags`.
    pub fn flag(&self, name: &str) -> Option<u64> {
        self.named_metadata("llvm.module.flags").find_map(|flag| match flag {
            [_, Metadata::Text(key), value] if **key == *name.as_bytes() => self.metadata_int(value),
            _ => None,
        })
    }
}

impl Graph {
    /// Appends the globals that a constant names.
    pub fn globals_in(&self, value: Value, globals: &mut Vec<usize>) {
        globals.extend((self[value].op == Op::Symbol).then_some(self[value].data as usize));
        self.operands(value).iter().for_each(|&operand| self.globals_in(operand, globals));
    }

    /// The global that `value` points at, through casts and offsets of zero.
    pub fn global_behind(&self, value: Value) -> Option<usize> {
        let node = &self[self.without_casts(value)];
        (node.op == Op::Symbol).then_some(node.data as usize)
    }

    /// What `value` is made from by casts and offsets of zero.
    pub fn without_casts(&self, mut value: Value) -> Value {
        loop {
            value = match (self[value].op, self.operands(value)) {
                (Op::Bitcast | Op::AddrSpaceCast, &[source]) => source,
                (Op::Gep, [_, base, indices @ ..]) if indices.iter().all(|&index| self.constant(index) == Some(0)) => {
                    *base
                }
                _ => return value,
            };
        }
    }
}

impl<'a> Global<'a> {
    pub(crate) fn new(name: Text<'a>, place: u32, kind: GlobalKind<'a>) -> Global<'a> {
        Global { name, place, linkage: Linkage::External, space: 0, kind, is_from_library: false }
    }

    /// The name, for messages.
    pub fn shown(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.name)
    }

    pub fn is_defined(&self) -> bool {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.is_some(),
            GlobalKind::Function(function) => function.has_body(),
            GlobalKind::Alias(_) => true,
            GlobalKind::Undefined | GlobalKind::Replaced(_) => false,
        }
    }
}

impl Environment {
    pub(crate) fn scope(&self, name: &[u8], place: u32) -> Result<u8> {
        let unknown =
            || Error::unsupported(place, format!("unknown scope; this target has \"{}\"", self.scopes.join("\", \"")));
        self.scopes.iter().position(|scope| scope.as_bytes() == name).map(|index| index as u8).ok_or_else(unknown)
    }
}
