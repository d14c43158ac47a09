//! The table of types.

use isel_nodes::Type;

use super::codes::ty::*;
use super::stream::Stream;
use crate::{Composite, Error, Result, Types};

#[derive(Debug)]
struct Entry {
    /// A type that is not supported is an error only where it is used.
    ty: Option<Type>,
    /// The ids of what a typed pointer points at, or of a function's result and parameters.
    inner: Vec<u64>,
}

#[derive(Debug, Default)]
pub(super) struct TypeTable(Vec<Entry>);

impl TypeTable {
    #[inline]
    pub fn get(&self, id: u64, place: u32) -> Result<Type> {
        match self.0.get(id as usize) {
            Some(Entry { ty: Some(ty), .. }) => Ok(*ty),
            Some(_) => Err(Error::unsupported(place, "this uses a type that is not supported or is past a limit")),
            None => Err(Error::invalid(place, "this bitcode is damaged: a type is not defined")),
        }
    }

    pub fn inner(&self, id: u64) -> &[u64] {
        self.0.get(id as usize).map_or(&[], |entry| &entry.inner)
    }

    /// What a typed pointer points at; any other type is its own.
    pub fn pointee(&self, id: u64) -> u64 {
        let is_pointer = self.0.get(id as usize).is_some_and(|entry| entry.ty.is_some_and(Type::is_pointer));
        self.inner(id).first().copied().filter(|_| is_pointer).unwrap_or(id)
    }

    pub fn record(&mut self, stream: &Stream, code: u64, fields: &[u64], types: &mut Types) -> Result<()> {
        let place = stream.place();
        let get = |id: &u64| self.get(*id, place).ok();
        let member = |id: &u64| get(id).filter(|ty| ty.is_primitive() || ty.is_composite());
        let pointer = |space: u64| (space <= Type::MAX_ADDRESS_SPACE.into()).then(|| Type::pointer(space as u32));
        let mut intern =
            |composite: Option<Composite>| composite.map(|composite| types.intern(composite, place)).transpose();
        let mut inner = &[][..];
        let ty = match (code, fields) {
            (COUNT | NEXT_NAME, _) => return Ok(()),
            (VOID, _) => Some(Type::VOID),
            (FLOAT, _) => Some(Type::F32),
            (DOUBLE, _) => Some(Type::F64),
            (LABEL, _) => Some(Type::LABEL),
            (OPAQUE, _) => intern(Some(Composite::Opaque))?,
            (INTEGER, &[bits, ..]) => (1..=Type::MAX_INT_BITS.into()).contains(&bits).then(|| Type::int(bits as u32)),
            (TYPED_POINTER, [_, space @ ..]) => {
                inner = &fields[..1];
                pointer(space.first().copied().unwrap_or(0))
            }
            (HALF, _) => Some(Type::F16),
            (ARRAY, [length, element]) => {
                intern(member(element).map(|element| Composite::Array { element, length: *length }))?
            }
            (VECTOR, &[lanes, ref element] | &[lanes, ref element, 0]) => {
                let is_valid = |lane: &Type| {
                    lane.is_primitive() && !lane.is_vector() && (1..=Type::MAX_LANES.into()).contains(&lanes)
                };
                get(element).filter(is_valid).map(|lane| lane.vector(lanes as u32))
            }
            (FP128, _) => Some(Type::F128),
            (METADATA, _) => Some(Type::METADATA),
            (STRUCT | NAMED_STRUCT, [packed, members @ ..]) => {
                let fields = members.iter().map(member).collect::<Option<_>>();
                intern(fields.map(|fields| Composite::Struct { fields, packed: *packed != 0 }))?
            }
            (FUNCTION, [variadic, result, parameters @ ..]) => {
                let parts = get(result).zip(parameters.iter().map(get).collect::<Option<_>>());
                inner = &fields[1..];
                let variadic = *variadic != 0;
                intern(parts.map(|(result, parameters)| Composite::Function { result, parameters, variadic }))?
            }
            (TOKEN, _) => Some(Type::TOKEN),
            (BFLOAT, _) => Some(Type::BF16),
            (POINTER, &[space]) => pointer(space),
            _ => None,
        };
        self.0.push(Entry { ty, inner: inner.to_vec() });
        Ok(())
    }
}
