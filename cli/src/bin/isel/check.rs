//! `isel check`.

use isel_gen::Model;

use crate::description::Description;
use crate::report::{Failure, Format};

pub fn run(description: &Description, format: Format) -> Result<(), Failure> {
    description.with_records(format, |records, sources| Model::read(records, sources)?.audit(sources))
}
