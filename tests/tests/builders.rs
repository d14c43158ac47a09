//! The generated builders, and rustc's check of their operands.

use isel_backend::nodes::Type;
use isel_backend::typed::{Imm, Reg};
use isel_backend::{Append, Code, MachineBlock, Symbol, Syntax, print};
use isel_target_nvptx::description::instructions::*;
use isel_target_nvptx::description::{AddressMode, DESCRIPTION, Ld, Opcode, St};

struct Decimal;

impl Syntax for Decimal {
    fn immediate(&self, ty: Type, bits: u64, out: &mut Vec<u8>) {
        out.number(ty.signed(bits));
    }
    fn symbol(&self, _: Symbol, _: &mut Vec<u8>) {}
    fn label(&self, _: u32, _: &mut Vec<u8>) {}
}

#[test]
fn builders_make_what_the_description_spells() {
    let (mut code, mut text) = (Code::default(), vec![]);
    let address = Ari { base: Reg::<B64>::new(1).into(), offset: Imm(8) };
    let registers = [Reg::new(1), Reg::new(2)];
    ld_i32_ari(
        &mut code,
        &registers,
        address,
        Semantics::Plain,
        AccessScope::Plain,
        Space::Global,
        Cache::Nc,
        Vector::V2,
    );
    add_i32(&mut code, Reg::new(3), Reg::new(1), Imm(-7));
    add_f16x2(&mut code, Reg::new(4), Reg::new(2), Reg::new(3), Rn::Rn);
    code.blocks.push(MachineBlock { label: None, instructions: 0..3 });
    print(&code, &DESCRIPTION, &Decimal, &mut text);
    assert_eq!(
        String::from_utf8(text).unwrap(),
        "\tld.global.nc.v2.b32 {%r1, %r2}, [%rd1+8];\n\tadd.s32 %r3, %r1, -7;\n\tadd.rn.f16x2 %r4, %r2, %r3;\n"
    );
}

#[test]
fn a_family_is_searched_by_type_and_mode() {
    assert!(Ld::pick(Type::F64, AddressMode::avar) == Some(Opcode::LD_f64_avar));
    assert!(Ld::pick(Type::I128, AddressMode::avar).is_none());
    for ty in [Type::I8, Type::I16, Type::I32, Type::I64, Type::F32, Type::F64] {
        for mode in [AddressMode::avar, AddressMode::asi, AddressMode::ari, AddressMode::areg] {
            assert!(Ld::pick(ty, mode).is_some() && St::pick(ty, mode).is_some());
        }
    }
}

#[test]
fn operand_kinds_are_types() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
