use isel_backend::Code;
use isel_backend::typed::{Imm, Reg};
use isel_target_nvptx::description::instructions::{Rn, add_f16x2};

fn main() {
    add_f16x2(&mut Code::default(), Reg::new(1), Reg::new(2), Imm(0x3c00_3c00), Rn::Rn);
}
