//! Cuts a template into pieces whose lengths are known, so that the printer need not search it for its operands.
//!
//! `Description::templates` states the format.

const MAX_LENGTH: usize = 16;
const MAX_OPERAND: u8 = b'z' - b'A';

pub(super) fn cut(template: &str) -> String {
    pieces(template).unwrap_or_else(|| format!("!{template}"))
}

/// `None` if the template holds more than text and plain operands.
fn pieces(mut rest: &str) -> Option<String> {
    let mut pieces = String::new();
    while !rest.is_empty() {
        let (text, after) =
            rest.split_at(rest.floor_char_boundary(rest.find('$').unwrap_or(rest.len()).min(MAX_LENGTH)));
        let operand;
        (operand, rest) = match after.strip_prefix('$') {
            Some(reference) => {
                let later = reference.trim_start_matches(|digit: char| digit.is_ascii_digit());
                let position: u8 = reference[..reference.len() - later.len()].parse().ok()?;
                (b'A' + Some(position).filter(|&position| position <= MAX_OPERAND)?, later)
            }
            None => (b'.', after),
        };
        pieces.extend([b'a' + text.len() as u8, operand].map(char::from));
        pieces += text;
    }
    Some(pieces)
}

#[cfg(test)]
mod tests {
    use super::cut;

    #[test]
    fn a_piece_is_its_length_its_operand_and_its_text() {
        assert_eq!(cut("add $0, $12;"), "eAadd cM, b.;");
        assert_eq!(cut("ld.global.nc.v4.b32 $0"), "q.ld.global.nc.v4.eAb32 ");
        assert_eq!(cut(""), "");
        for other in ["$$", "${0}1", "${0|a|b}", "$58"] {
            assert_eq!(cut(other), format!("!{other}"));
        }
    }
}
