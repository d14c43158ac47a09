fn main() -> Result<(), isel_gen::Error> {
    isel_gen::build("td/wren.td")
}
