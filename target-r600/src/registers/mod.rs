//! Registers. The scheduler gives each variable a channel, since that decides its slot; a register is chosen after.

mod allocate;
mod coalesce;
mod constrain;
mod liveness;

pub use allocate::{PrivateArea, allocate};
pub use coalesce::coalesce;
pub use constrain::{Constraints, NO_CHANNEL, constrain};
pub use liveness::Liveness;

use isel_ir::{Error, ErrorKind};

use crate::description::exported::REGISTERS;

pub fn exhausted() -> Error {
    let message =
        format!("it needs more than the {REGISTERS} registers that exist, and there is no memory to spill to");
    Error::new(ErrorKind::Limit, None, message)
}
