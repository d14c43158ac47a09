use isel_backend::Code;
use isel_backend::typed::Reg;
use isel_target_nvptx::description::instructions::{B64, neg_i32};

fn main() {
    neg_i32(&mut Code::default(), Reg::new(1), Reg::<B64>::new(2));
}
