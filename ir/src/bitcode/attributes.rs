//! Groups and lists of attributes.

use isel_nodes::Type;

use super::stream::Stream;
use super::{Tables, text};
use crate::{Error, Module, Parameter, Passing, Result};

/// The position of a group that is about the function itself.
const FUNCTION: u64 = u32::MAX as u64;

/// The attributes of functions that change the code, by their numbers.
const FUNCTION_ATTRIBUTES: [(u64, &str); 4] =
    [(2, "alwaysinline"), (14, "noinline"), (17, "noreturn"), (37, "optnone")];

/// A later one may change the code.
const LAST_ATTRIBUTE: u64 = 105;

impl<'a> Tables<'a> {
    /// The type that `byval` names is held as its id until the types have been read, which may be later.
    pub(super) fn attribute_group(&mut self, stream: &Stream, fields: &[u64], module: &mut Module<'a>) -> Result<()> {
        let malformed = || stream.malformed("an attribute is cut short");
        let &[id, position, ref rest @ ..] = fields else { return Err(malformed()) };
        let (mut rest, mut parameter, mut own) = (rest, Parameter::default(), vec![]);
        let string = |rest: &mut &[u64]| {
            let length = rest.iter().position(|&field| field == 0).ok_or_else(malformed)?;
            let found = text(&rest[..length]);
            *rest = &rest[length + 1..];
            Ok(found)
        };
        while let [kind, after @ ..] = rest {
            rest = after;
            let (key, value, length) = match (kind, after) {
                (3 | 4, _) => {
                    let (key, value) = (string(&mut rest)?, if *kind == 4 { string(&mut rest)? } else { vec![] });
                    parameter.passing |=
                        if key == b"nvvm.grid_constant" { Passing::GRID_CONSTANT } else { Passing::empty() };
                    own.push((key.into(), value.into()));
                    continue;
                }
                (0 | 5, &[key, ..]) => (key, None, 1),
                (1 | 6, &[key, value, ..]) => (key, Some(value), 2),
                (7, &[key, bits, ref ranges @ ..]) => (key, None, 2 + range_fields(ranges, bits, 1)),
                (8, &[key, count, bits, ref ranges @ ..]) => (key, None, 3 + range_fields(ranges, bits, count)),
                _ => return Err(malformed()),
            };
            rest = rest.get(length..).ok_or_else(malformed)?;
            let align = value.filter(|value| value.is_power_of_two() && *value <= 1 << 32);
            match key {
                1 => parameter.align = align.ok_or_else(malformed)?,
                25 => parameter.stack_align = align.ok_or_else(malformed)?,
                3 | 69 => {
                    parameter.passing |= if key == 3 { Passing::BY_VALUE } else { Passing::BY_REFERENCE };
                    parameter.pointee = value.map_or(Type::VOID, |id| Type::composite(id as usize & 0xfff_ffff));
                }
                9 => parameter.passing |= Passing::NO_ALIAS,
                20 | 21 => parameter.passing |= Passing::READ_ONLY,
                24 => parameter.passing |= Passing::SIGN_EXTEND,
                34 => parameter.passing |= Passing::ZERO_EXTEND,
                38 | 47 | 65 => {
                    return Err(Error::unsupported(
                        stream.place(),
                        "`inalloca`, `preallocated` and `swifterror` are not supported",
                    ));
                }
                _ if key > LAST_ATTRIBUTE => {
                    let message = format!("attribute {key} is newer than LLVM 22's; give this module as text");
                    return Err(Error::unsupported(stream.place(), message));
                }
                _ => own.extend(
                    FUNCTION_ATTRIBUTES
                        .iter()
                        .find(|known| known.0 == key)
                        .map(|known| (known.1.as_bytes().into(), Default::default())),
                ),
            }
        }
        if position == FUNCTION {
            module.attribute_groups.insert(self.namespace | id & FUNCTION, own);
        } else if parameter != Parameter::default() {
            self.parameter_groups.insert(id, (position as usize, parameter));
        }
        Ok(())
    }

    /// The groups of an attribute list, whose numbers start at 1.
    pub(super) fn groups(&self, list: u64) -> &[u64] {
        self.attribute_lists.get((list as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    /// Gives their attributes to the result and the parameters of the function type `signature`.
    pub(super) fn decorate(
        &self,
        list: u64,
        signature: u64,
        result: &mut Parameter,
        parameters: &mut [Parameter],
        place: u32,
    ) -> Result<()> {
        for &(position, stated) in self.groups(list).iter().filter_map(|group| self.parameter_groups.get(group)) {
            let Some(parameter) = (if position == 0 { Some(&mut *result) } else { parameters.get_mut(position - 1) })
            else {
                continue;
            };
            *parameter = Parameter { ty: parameter.ty, ..stated };
            if stated.passing.intersects(Passing::BY_VALUE | Passing::BY_REFERENCE) {
                // Before LLVM 9, the pointer's own type said what was passed.
                let implied = || {
                    self.types.inner(signature).get(position).map_or(u64::MAX, |&pointer| self.types.pointee(pointer))
                };
                parameter.pointee =
                    self.types.get(stated.pointee.composite_index().map_or_else(implied, |id| id as u64), place)?;
            }
        }
        Ok(())
    }
}

/// How many fields `count` ranges of integers take.
fn range_fields(fields: &[u64], bits: u64, count: u64) -> usize {
    let length = |at: usize| match fields.get(at) {
        Some(words) if bits > 64 => 1 + (words & 0xffff_ffff) as usize + (words >> 32) as usize,
        _ => 2,
    };
    (0..count.min(fields.len() as u64)).fold(0, |at, _| at + length(at))
}
