//! The generated encoder, the lookups by opcode, and families.

use encoded::{Fields, Opcode, Shifts, Unit, exported, feature};
use isel_backend::typed::{EncodeError, Imm, Reg};
use isel_backend::{Code, Operand};

pub mod encoded {
    include!(concat!(env!("OUT_DIR"), "/encoded/mod.rs"));
}

#[test]
fn operands_and_supplied_fields_go_to_their_bits() {
    let bits = Opcode::LOAD.encode(&[3, 5, -8i64 as u64], &Fields { last: 1 });
    assert_eq!((bits, Opcode::LOAD.bytes()), (Ok(0xA8_0000_0000_0003_FE05), 9));
}

#[test]
fn no_bit_of_a_number_is_lost() {
    let encode = |operands: &[u64]| Opcode::LOAD.encode(operands, &Fields::default());
    assert_eq!(encode(&[16, 0, 0]), Err(EncodeError::DoesNotFit("d", 16)));
    assert_eq!(encode(&[0, 0, 512]), Err(EncodeError::DoesNotFit("a_by", 512)));
    assert_eq!(encode(&[0, 0, 2]), Err(EncodeError::DoesNotFit("a_by", 2)));
    assert_eq!(encode(&[0, 0]), Err(EncodeError::MissingOperand("a_by")));
    assert_eq!(Opcode::PSEUDO.encode(&[], &Fields::default()), Err(EncodeError::NoEncoding));
}

#[test]
fn fields_are_looked_up_by_opcode() {
    let [load, pseudo] = [0, 1].map(|number| Opcode::new(number).unwrap());
    assert_eq!((load, load.outs(), load.unit(), load.latency()), (Opcode::LOAD, 1, Some(Unit::ScalarUnit), Some(4)));
    assert_eq!((format!("{pseudo:?}").as_str(), pseudo.outs(), pseudo.unit()), ("PSEUDO", 0, None));
}

#[test]
fn operands_and_numbers_are_found_by_name() {
    assert_eq!((Opcode::SHIFT_VECTOR.n(), Opcode::LOAD.n(), exported::SLOT_COUNT), (Some(1), None, 5));
}

#[test]
fn a_family_builds_the_member_for_a_key_and_the_features() {
    assert_eq!(Shifts::pick(feature::IS_NEW, Unit::VectorUnit), Opcode::SHIFT_VECTOR);
    assert_eq!(Shifts::pick(0, Unit::ScalarUnit), Opcode::SHIFT_SCALAR);
    let mut code = Code::default();
    Shifts::build(&mut code, feature::IS_NEW, Unit::ScalarUnit, Reg::new(1), Reg::new(2), Imm(3));
    assert_eq!(Opcode::new(code.instructions[0].opcode), Some(Opcode::SHIFT_QUICKLY));
    assert_eq!(code.operands(code.instructions[0])[2], Operand::from(Imm(3)));
}
