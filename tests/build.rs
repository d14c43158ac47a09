fn main() -> Result<(), isel_gen::Error> {
    ["td/encoded.td", "td/toy.td", "td/toy_with_mad.td", "td/toy_without_abs.td"]
        .into_iter()
        .try_for_each(isel_gen::build)
}
