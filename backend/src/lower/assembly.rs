//! Inline assembly: its constraints, and its template in the form that the printer reads.

use isel_ir::{Error, Node, Result, Value};
use isel_nodes::{Flags, Op, Type};

use super::Lowering;
use crate::{Append, Matching};

impl Lowering<'_, '_> {
    pub fn assembly(&mut self, node: &Node, operands: &[Value]) -> Result<Value> {
        let (source, types) = (self.source, self.builder.types);
        let constraints = source.bytes(operands[1]).split(|&byte| byte == b',').filter(|text| !text.is_empty());
        let (clobbers, constraints): (Vec<&[u8]>, Vec<&[u8]>) = constraints.partition(|text| text[0] == b'~');
        let (outputs, inputs) = constraints.split_at(constraints.iter().take_while(|text| text[0] == b'=').count());
        let results: Vec<Type> = match node.ty {
            Type::VOID => vec![],
            ty if types.is_struct(ty) => types.members(ty).map(|(member, _)| self.builder.numeric(member)).collect(),
            ty => vec![ty],
        };
        if (outputs.len(), inputs.len()) != (results.len(), operands.len() - 2) {
            return Err(Error::invalid(node.place, "the constraints do not match the results and the arguments"));
        }
        let registers =
            outputs.iter().zip(&results).map(|(text, &ty)| self.register_type(text, ty)).collect::<Result<Vec<_>>>()?;
        // The position among the machine operands of each operand that the template can name.
        let mut positions: Vec<usize> = (0..outputs.len()).collect();
        let (mut tied, mut values, mut is_immediate) = (vec![None; outputs.len()], vec![], vec![]);
        for (&constraint, &argument) in inputs.iter().zip(&operands[2..]) {
            let value = self.value(argument)?;
            if let Some(output) = str::from_utf8(constraint).ok().and_then(|text| text.parse::<usize>().ok()) {
                let register = registers
                    .get(output)
                    .ok_or_else(|| Error::invalid(node.place, format!("there is no output {output}")))?;
                tied[output] = Some(self.builder.refit(value, *register)?);
                positions.push(output);
                continue;
            }
            let immediate =
                if constraint.iter().any(|letter| b"ni".contains(letter)) { self.immediate(value)? } else { None };
            positions.push(outputs.len() + values.len());
            is_immediate.push(immediate.is_some().into());
            values.push(match immediate {
                Some(immediate) => immediate,
                None => self
                    .register_type(constraint, self.builder.ty(value))
                    .and_then(|ty| self.builder.refit(value, ty))?,
            });
        }
        let number = |position: usize| {
            let index = position.checked_sub(outputs.len()).filter(|&index| is_immediate[index] != 0)?;
            self.builder.graph().constant(values[index]).map(u64::cast_signed)
        };
        // Inlining repeats a statement, so its place in the input would not tell it from the others.
        let unique = (self.global as u64) << 32 | u64::from(self.builder.graph().next().0);
        let template = rewrite_template(source.bytes(operands[0]), &positions, number, unique, node.place)?;
        let head = [template, is_immediate].map(|bytes| self.builder.text(&bytes));
        let mut bare = Node::new(Op::InlineAsm, Type::VOID, node.place);
        bare.flags
            .set(Flags::PINNED, node.flags.contains(Flags::VOLATILE) || results.is_empty() || !clobbers.is_empty());
        let whole = self.builder.push(bare, &[&head, &values[..]].concat());
        self.builder.lowered.has_ties |= tied.iter().any(Option::is_some);
        let mut push_result = |(&ty, tied): (&Type, Option<Value>)| {
            self.builder
                .push(Node::new(Op::Result, ty, node.place), &[whole].into_iter().chain(tied).collect::<Vec<_>>())
        };
        let values: Vec<Value> = registers.iter().zip(tied).map(&mut push_result).collect();
        let values = values
            .into_iter()
            .zip(results)
            .map(|(value, ty)| self.builder.refit(value, ty))
            .collect::<Result<Vec<_>>>()?;
        if types.is_struct(node.ty) {
            self.builder.parts(node.ty, &values)
        } else {
            Ok(values.first().copied().unwrap_or(whole))
        }
    }

    fn immediate(&mut self, value: Value) -> Result<Option<Value>> {
        let (ty, builder) = (self.builder.ty(value), &mut *self.builder);
        let (address, _) = builder.specific_address(value, 0);
        Ok(match builder.known(value) {
            Some(bits) if ty.is_int() => {
                Some(builder.leaf(Op::Const, Type::I64, if ty == Type::I1 { bits } else { ty.signed(bits) as u64 }))
            }
            _ => Some(address).filter(|&address| matches!(builder.node(address).op, Op::Const | Op::Symbol)),
        })
    }

    /// The type in which a value of type `ty` sits in the register class that a constraint names.
    fn register_type(&self, constraint: &[u8], ty: Type) -> Result<Type> {
        let classes = self.builder.description.register_classes;
        let class = constraint
            .iter()
            .find_map(|letter| classes.iter().find(|class| class.constraints.as_bytes().contains(letter)));
        let shown = constraint.escape_ascii();
        match class {
            _ if !ty.is_primitive() || ty.bits() > Type::MAX_INT_BITS => {
                self.builder.refuse("inline assembly cannot take this type")
            }
            Some(class) if !constraint.contains(&b'*') => {
                Ok(if class.types.contains(&ty) { ty } else { class.types[0] })
            }
            _ if matches!(constraint, b"n" | b"i") => {
                self.builder.refuse(format!("the constraint `{shown}` needs a constant"))
            }
            _ => self.builder.refuse(format!("the constraint `{shown}` is not supported")),
        }
    }
}

/// `constant` gives the number that the machine operand at a position is, if it is one.
fn rewrite_template(
    mut text: &[u8],
    positions: &[usize],
    constant: impl Fn(usize) -> Option<i64>,
    unique: u64,
    place: u32,
) -> Result<Vec<u8>> {
    let mut template = vec![];
    while let Some(dollar) = text.iter().position(|&byte| byte == b'$') {
        template.text(&text[..dollar]);
        let rest = &text[dollar + 1..];
        let length = match rest.first() {
            Some(b'{') => rest.iter().position(|&byte| byte == b'}').map_or(0, |close| close + 1),
            _ => rest.iter().take_while(|byte| byte.is_ascii_digit()).count().max(1).min(rest.len()),
        };
        let reference = String::from_utf8_lossy(&rest[..length]);
        let inner = reference.trim_matches(['{', '}']);
        let (number, modifier) = inner.split_once(':').unwrap_or((inner, ""));
        match (&*reference, number.parse().ok().and_then(|number: usize| positions.get(number))) {
            ("$", _) => template.text("$$"),
            ("{:uid}", _) => template.number(unique),
            ("{:comment}", _) => template.text("//"),
            (_, Some(&position)) if matches!(modifier, "" | "c" | "r") => {
                template.text("${").number(position).text("}")
            }
            (_, Some(&position)) if let ("n", Some(number)) = (modifier, constant(position)) => {
                template.number(number.wrapping_neg())
            }
            (_, Some(_)) => {
                return Err(Error::unsupported(
                    place,
                    format!("the modifier in `${reference}` does not suit its operand"),
                ));
            }
            _ => return Err(Error::invalid(place, format!("`${reference}` names no operand of this inline assembly"))),
        };
        text = &rest[length..];
    }
    template.text(text);
    Ok(template)
}
