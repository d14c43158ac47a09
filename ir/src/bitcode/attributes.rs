//! Groups and lists of attributes.

use isel_nodes::Type;

use super::codes::{attribute::*, form::*};
use super::stream::Stream;
use super::{Tables, text};
use crate::{Error, Module, Parameter, Passing, Result};

/// The position of a group that is about the function itself.
const FUNCTION: u64 = u32::MAX as u64;

/// The attributes of functions that change the code, by their numbers.
const FUNCTION_ATTRIBUTES: [(u64, &str); 3] =
    [(ALWAYS_INLINE, "alwaysinline"), (NO_INLINE, "noinline"), (NO_RETURN, "noreturn")];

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
            let (key, value, length) = match (*kind, after) {
                (STRING | TWO_STRINGS, _) => {
                    let (key, value) =
                        (string(&mut rest)?, if *kind == TWO_STRINGS { string(&mut rest)? } else { vec![] });
                    parameter.passing |= Passing::of_string_attribute(&key);
                    own.push((key.into(), value.into()));
                    continue;
                }
                (KEY | KEY_WITHOUT_TYPE, &[key, ..]) => (key, None, 1),
                (KEY_AND_NUMBER | KEY_AND_TYPE, &[key, value, ..]) => (key, Some(value), 2),
                (KEY_AND_RANGE, &[key, bits, ref ranges @ ..]) => (key, None, 2 + range_fields(ranges, bits, 1)),
                (KEY_AND_RANGES, &[key, count, bits, ref ranges @ ..]) => {
                    (key, None, 3 + range_fields(ranges, bits, count))
                }
                _ => return Err(malformed()),
            };
            rest = rest.get(length..).ok_or_else(malformed)?;
            let align = value.filter(|value| value.is_power_of_two() && *value <= 1 << 32);
            match key {
                ALIGN => parameter.align = align.ok_or_else(malformed)?,
                STACK_ALIGN => parameter.stack_align = align.ok_or_else(malformed)?,
                BY_VALUE | BY_REFERENCE => {
                    parameter.passing |= if key == BY_VALUE { Passing::BY_VALUE } else { Passing::BY_REFERENCE };
                    parameter.pointee = value.map_or(Type::VOID, |id| Type::composite(id as usize & 0xfff_ffff));
                }
                NO_ALIAS => parameter.passing |= Passing::NO_ALIAS,
                READ_NONE | READ_ONLY => parameter.passing |= Passing::READ_ONLY,
                SIGN_EXTEND => parameter.passing |= Passing::SIGN_EXTEND,
                ZERO_EXTEND => parameter.passing |= Passing::ZERO_EXTEND,
                IN_ALLOCA | PREALLOCATED | SWIFT_ERROR => {
                    return Err(Error::unsupported(
                        stream.place(),
                        "`inalloca`, `preallocated` and `swifterror` are not supported",
                    ));
                }
                _ if key > LAST => {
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
            module.attribute_groups.insert(self.namespace.key(id), own);
        } else if parameter != Parameter::default() {
            self.parameter_groups.insert(id, (position as usize, parameter));
        }
        Ok(())
    }

    /// The groups of an attribute list, whose numbers start at 1.
    fn groups(&self, list: u64) -> &[u64] {
        self.attribute_lists.get((list as usize).wrapping_sub(1)).map_or(&[], Vec::as_slice)
    }

    /// Their keys in the module.
    pub(super) fn group_keys(&self, list: u64) -> impl Iterator<Item = u64> {
        self.groups(list).iter().map(|&group| self.namespace.key(group))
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
