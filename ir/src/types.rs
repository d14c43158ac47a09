//! Arrays and structures, and the sizes of all types.

use isel_nodes::Type;
use rustc_hash::FxHashMap;

use crate::{Error, MAX_NESTING, Result};

/// What a target says about sizes and alignments. Vectors and floats are aligned to their size.
#[derive(Clone, Copy, Debug, Default)]
pub struct DataLayout {
    /// One bit for each address space whose pointers have 32 bits instead of 64.
    pub narrow_spaces: u64,
    pub max_int_align: u64,
}

impl DataLayout {
    /// The integer that stands for a pointer into `space`.
    #[inline]
    pub fn address(&self, space: u32) -> Type {
        if self.narrow_spaces >> space.min(63) & 1 != 0 { Type::I32 } else { Type::I64 }
    }

    /// `ty` with integers in place of pointers.
    #[inline]
    pub fn numeric(&self, ty: Type) -> Type {
        if ty.element().is_pointer() { self.address(ty.space()).vector(ty.lanes()) } else { ty }
    }
}

/// The address space that an input's data layout gives after `letter`: `A` for the stack, `G` for variables or `P` for code.
pub(crate) fn stated_space(layout: &[u8], letter: u8) -> u64 {
    let number = |part: &[u8]| str::from_utf8(part.strip_prefix(&[letter])?).ok()?.parse().ok();
    layout.rsplit(|&byte| byte == b'-').find_map(number).unwrap_or(0)
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Composite {
    Array { element: Type, length: u64 },
    Struct { fields: Box<[Type]>, packed: bool },
    Function { result: Type, parameters: Box<[Type]>, variadic: bool },
    Opaque,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Layout {
    /// With the padding up to the next element of an array.
    pub size: u64,
    pub align: u64,
}

const MAX_SIZE: u64 = 1 << 48;

#[derive(Clone, Debug)]
struct Entry {
    composite: Composite,
    place: u32,
    name: Option<Box<[u8]>>,
    /// A named type that has been used but not defined.
    is_pending: bool,
    /// Zero until the entry is measured.
    depth: usize,
    layout: Option<Layout>,
    offsets: Box<[u64]>,
}

/// The table that composite [`Type`]s index.
#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<Entry>,
    literals: FxHashMap<Composite, Type>,
    /// For each input, its names of types; and which input is being read.
    named: Vec<FxHashMap<Box<[u8]>, Type>>,
    input: usize,
    pub data_layout: DataLayout,
    /// Whether all named types are known, so that a new type can be measured at once.
    is_sealed: bool,
}

impl Types {
    pub fn composite(&self, ty: Type) -> Option<&Composite> {
        ty.composite_index().map(|index| &self.entries[index].composite)
    }

    fn add(&mut self, composite: Composite, name: Option<&[u8]>, place: u32) -> Type {
        let (is_pending, name) = (name.is_some(), name.map(Box::from));
        self.entries.push(Entry { composite, place, name, is_pending, depth: 0, layout: None, offsets: Box::new([]) });
        Type::composite(self.entries.len() - 1)
    }

    pub fn intern(&mut self, composite: Composite, place: u32) -> Result<Type> {
        if let Some(&ty) = self.literals.get(&composite) {
            return Ok(ty);
        }
        let ty = self.add(composite.clone(), None, place);
        self.literals.insert(composite, ty);
        if self.is_sealed {
            self.measure(ty, 0)?;
        }
        Ok(ty)
    }

    pub(crate) fn start_input(&mut self) {
        self.input = self.named.len();
        self.named.push(Default::default());
    }

    pub(crate) fn select_input(&mut self, input: usize) {
        self.input = input;
    }

    pub(crate) fn named(&mut self, name: &[u8], place: u32) -> Result<Type> {
        if let Some(&ty) = self.named[self.input].get(name) {
            return Ok(ty);
        }
        let ty = self.add(Composite::Opaque, Some(name), place);
        if self.is_sealed {
            return Err(self.undefined(ty, place));
        }
        self.named[self.input].insert(name.into(), ty);
        Ok(ty)
    }

    fn undefined(&self, ty: Type, place: u32) -> Error {
        Error::invalid(place, format!("the type `{}` is not defined", self.show(ty)))
    }

    /// Gives `name` to a structure or an opaque type, or makes it another name of any other type.
    pub(crate) fn define(&mut self, name: &[u8], ty: Type, place: u32) -> Result<()> {
        let twice = || Error::invalid(place, format!("the type `%{}` is defined twice", name.escape_ascii()));
        let Some(body @ (Composite::Struct { .. } | Composite::Opaque)) = self.composite(ty).cloned() else {
            return self.named[self.input].insert(name.into(), ty).map_or(Ok(()), |_| Err(twice()));
        };
        let index = self.named(name, place)?.composite_index();
        let entry = index.map(|index| &mut self.entries[index]).filter(|entry| entry.is_pending).ok_or_else(twice)?;
        (entry.composite, entry.place, entry.is_pending) = (body, place, false);
        Ok(())
    }

    pub(crate) fn seal(&mut self, data_layout: DataLayout) -> Result<()> {
        (self.data_layout, self.is_sealed) = (data_layout, true);
        (0..self.entries.len()).try_for_each(|index| self.measure(Type::composite(index), 0).map(drop))
    }

    /// Lays out `ty` and its members, and gives the depth to which it nests.
    fn measure(&mut self, ty: Type, level: usize) -> Result<usize> {
        let Some(index) = ty.composite_index() else { return Ok(0) };
        let Entry { place, depth, is_pending, .. } = self.entries[index];
        if is_pending {
            return Err(self.undefined(ty, place));
        } else if level + depth > MAX_NESTING {
            return Err(Error::limit(
                place,
                format!("this type contains itself, or nests more than {MAX_NESTING} deep"),
            ));
        } else if depth != 0 {
            return Ok(depth);
        }
        let (members, repeats, packed) = match &self.entries[index].composite {
            Composite::Array { element, length } => (vec![*element], Some(*length), false),
            Composite::Struct { fields, packed } => (fields.to_vec(), Some(1), *packed),
            Composite::Function { .. } | Composite::Opaque => (vec![], None, false),
        };
        let (mut depth, mut offsets) = (1, vec![]);
        let mut layout = repeats.map(|_| Layout { size: 0, align: 1 });
        for member in members {
            depth = depth.max(1 + self.measure(member, level + 1)?);
            layout = layout.zip(self.sized(member)).map(|(whole, part)| {
                let align = if packed { 1 } else { part.align };
                let offset = whole.size.min(MAX_SIZE + 1).next_multiple_of(align);
                offsets.push(offset);
                Layout { size: offset + part.size, align: whole.align.max(align) }
            });
        }
        if let Some(Layout { size, align }) = &mut layout {
            *size = size.next_multiple_of(*align).saturating_mul(repeats.unwrap_or(1));
            if *size > MAX_SIZE {
                return Err(Error::limit(place, "this type is larger than 2^48 bytes"));
            }
        }
        let entry = &mut self.entries[index];
        (entry.depth, entry.layout, entry.offsets) = (depth, layout, offsets.into());
        Ok(depth)
    }

    /// The layout of a type that can be kept in memory.
    #[inline]
    pub fn sized(&self, ty: Type) -> Option<Layout> {
        if let Some(index) = ty.composite_index() {
            return self.entries[index].layout;
        }
        let bytes = self.stored_bytes(ty);
        let natural = bytes.next_power_of_two();
        let align = if ty.is_int() && natural > 8 { natural.min(self.data_layout.max_int_align) } else { natural };
        ty.is_primitive().then(|| Layout { size: bytes.next_multiple_of(align), align })
    }

    /// Like [`Types::sized`], for verified input. A type with no size takes no room.
    #[inline]
    pub fn layout(&self, ty: Type) -> Layout {
        self.sized(ty).unwrap_or(Layout { size: 0, align: 1 })
    }

    /// How many bytes a store of a number, a pointer or a vector writes.
    #[inline]
    pub fn stored_bytes(&self, ty: Type) -> u64 {
        self.data_layout.numeric(ty).bits().div_ceil(8).into()
    }

    /// How many fields, elements or lanes `ty` has.
    pub fn length(&self, ty: Type) -> u64 {
        match self.composite(ty) {
            Some(Composite::Array { length, .. }) => *length,
            Some(Composite::Struct { fields, .. }) => fields.len() as u64,
            _ => ty.lanes().into(),
        }
    }

    /// The type of a field, an element or a lane. Only a structure's bounds are checked.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.composite(ty) {
            Some(Composite::Array { element, .. }) => Some(*element),
            Some(Composite::Struct { fields, .. }) => fields.get(index as usize).copied(),
            _ => ty.is_vector().then(|| ty.element()),
        }
    }

    pub fn is_struct(&self, ty: Type) -> bool {
        matches!(self.composite(ty), Some(Composite::Struct { .. }))
    }

    /// The type and the byte offset of each field or element of an aggregate.
    pub fn members(&self, ty: Type) -> impl Iterator<Item = (Type, u64)> {
        (0..self.length(ty)).filter_map(move |index| Some((self.member(ty, index)?, self.offset(ty, index))))
    }

    pub fn offset(&self, ty: Type, index: u64) -> u64 {
        match ty.composite_index() {
            Some(entry) if self.is_struct(ty) => self.entries[entry].offsets[index as usize],
            _ => self.member(ty, index).map_or(0, |element| self.layout(element).size.wrapping_mul(index)),
        }
    }

    /// The offset that the indices of a `getelementptr` give, if all are known.
    pub fn indexed_offset(&self, mut ty: Type, mut indices: impl Iterator<Item = Option<u64>>) -> Option<u64> {
        let mut offset = indices.next().unwrap_or(Some(0))?.wrapping_mul(self.layout(ty).size);
        for index in indices {
            offset = offset.wrapping_add(self.offset(ty, index?));
            ty = self.member(ty, index?)?;
        }
        Some(offset)
    }

    /// LLVM's spelling, for messages.
    pub fn show(&self, ty: Type) -> String {
        let Some(entry) = ty.composite_index().map(|index| &self.entries[index]) else { return ty.to_string() };
        let list = |types: &[Type]| types.iter().map(|&ty| self.show(ty)).collect::<Vec<_>>().join(", ");
        match (&entry.name, &entry.composite) {
            (Some(name), _) => format!("%{}", String::from_utf8_lossy(name)),
            (_, Composite::Array { element, length }) => format!("[{length} x {}]", self.show(*element)),
            (_, Composite::Struct { fields, packed: false }) => format!("{{ {} }}", list(fields)),
            (_, Composite::Struct { fields, packed: true }) => format!("<{{ {} }}>", list(fields)),
            (_, Composite::Function { result, parameters, .. }) => {
                format!("{} ({})", self.show(*result), list(parameters))
            }
            (_, Composite::Opaque) => "opaque".into(),
        }
    }
}
