//! Small changes to a file. Most respect its tokens, so that many mutants get past the parser.

use std::collections::BTreeMap;

use fastrand::Rng;
use regex_lite::Regex;

const TYPES: &str = "i1;i7;i8;i16;i24;i32;i33;i64;i128;i200;i4096;half;bfloat;float;double;fp128;ptr;ptr addrspace(3);\
    ptr addrspace(5);<1 x i1>;<9 x i1>;<3 x i8>;<4 x i8>;<2 x i16>;<3 x i65>;<2 x half>;<5 x float>;<2 x ptr>;\
    <4000 x i8>;{};{i8, i64};<{i1, double}>;[0 x i8];[3 x half];[99999999999 x i32];void;label;token;metadata";
const NUMBERS: &str = "0;1;-1;2;3;7;8;31;32;63;64;65;127;128;255;256;4096;65535;65536;2147483647;-2147483648;4294967295;\
    4294967296;9223372036854775807;-9223372036854775808;18446744073709551615;99999999999999999999999";
const VALUES: &str = "undef;poison;zeroinitializer;null;true;0;1;-1;1.0;?;[];\"\";\"\\00$é\\0A*/\"";

pub struct Mutator {
    seeds: Vec<Vec<u8>>,
    /// Each seed of text, as lines of tokens that keep the space after them.
    texts: Vec<Vec<Vec<String>>>,
    /// The tokens that have been seen between each pair of kinds.
    alike: BTreeMap<(String, String), Vec<String>>,
    random: Rng,
}

fn is_type(token: &str) -> bool {
    let is_sized = token.strip_prefix(['i', 'f']).is_some_and(|bits| bits.parse::<u32>().is_ok());
    is_sized || matches!(token, "half" | "bfloat" | "float" | "double" | "ptr")
}

/// What a token is, as far as its neighbours care.
fn kind(token: Option<&String>) -> String {
    match token.map_or("", |token| token.trim_end()) {
        token if is_type(token) => "type".into(),
        token if token.starts_with(['%', '@', '$', '"', '!', '#']) => token[..1].into(),
        token if token.starts_with(|first: char| first.is_ascii_digit() || first == '-') => "0".into(),
        token => token.into(),
    }
}

fn context(line: &[String], at: usize) -> (String, String) {
    (kind(line.get(at.wrapping_sub(1))), kind(line.get(at + 1)))
}

impl Mutator {
    pub fn new(seeds: Vec<Vec<u8>>, is_text: bool, random: Rng) -> Mutator {
        let token = Regex::new(r#"("[^"]*"|[%@$!#-]?[\w.]+|.)\s*"#).expect("the pattern is valid");
        let tokens = |line: &str| token.find_iter(line).map(|found| found.as_str().to_owned()).collect::<Vec<_>>();
        let lines = |seed: &Vec<u8>| {
            String::from_utf8_lossy(seed).lines().map(tokens).filter(|line| !line.is_empty()).collect()
        };
        let texts: Vec<Vec<Vec<String>>> = seeds.iter().filter(|_| is_text).map(lines).collect();
        let mut alike: BTreeMap<_, Vec<String>> = BTreeMap::new();
        for (line, at) in texts.iter().flatten().flat_map(|line| (0..line.len()).map(move |at| (line, at))) {
            let tokens = alike.entry(context(line, at)).or_default();
            if tokens.len() < 500 && !tokens.contains(&line[at]) {
                tokens.push(line[at].clone());
            }
        }
        Mutator { seeds, texts, alike, random }
    }

    /// The index of a seed, and a mutant of it.
    pub fn mutant(&mut self) -> Option<(usize, Vec<u8>)> {
        let (seed, changes) =
            (self.random.choice(0..self.seeds.len())?, 1 + self.random.u8(..).trailing_zeros().min(5));
        let Some(mut lines) = self.texts.get(seed).filter(|_| self.random.u8(..16) > 0).cloned() else {
            let mut bytes = self.seeds[seed].clone();
            (0..changes).for_each(|_| _ = self.change_bytes(&mut bytes));
            return Some((seed, bytes));
        };
        (0..changes).for_each(|_| _ = self.change_tokens(&mut lines));
        Some((seed, lines.iter().map(|line| line.concat() + "\n").collect::<String>().into()))
    }

    fn change_bytes(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        let at = self.random.choice(0..bytes.len())?;
        match self.random.u8(..32) {
            0 => bytes.truncate(at),
            1 | 2 => {
                let from = self.random.usize(..bytes.len());
                let length = self.random.usize(1..16).min(bytes.len() - at.max(from));
                bytes.copy_within(from..from + length, at);
            }
            3..12 => bytes[at] = self.random.u8(..),
            _ => bytes[at] ^= 1 << self.random.u8(..8),
        }
        Some(())
    }

    fn one_of(&mut self, choices: &str) -> Option<String> {
        self.random.choice(choices.split(';').collect::<Vec<_>>()).map(|choice| format!("{choice} "))
    }

    fn change_lines(&mut self, lines: &mut Vec<Vec<String>>, choice: u8, [row, near]: [usize; 2]) -> Option<()> {
        match choice {
            0 => drop(lines.remove(row)),
            1 => lines.swap(row, near),
            2 => lines.insert(near, lines[row].clone()),
            _ => {
                let other = self.random.choice(&self.texts)?;
                lines.insert(row, self.random.choice(other)?.clone());
            }
        }
        Some(())
    }

    fn change_tokens(&mut self, lines: &mut Vec<Vec<String>>) -> Option<()> {
        let row = self.random.choice(0..lines.len())?;
        let (at, near) = (
            self.random.choice(0..lines[row].len())?,
            (row + self.random.usize(..9)).saturating_sub(4).min(lines.len() - 1),
        );
        let (old, own_kind) = (lines[row][at].trim_end().to_owned(), kind(lines[row].get(at)));
        let new = match self.random.u8(..20) {
            choice @ 0..4 => return self.change_lines(lines, choice, [row, near]),
            4 => String::new(),
            5 => lines[row][at..]
                .iter()
                .take(self.random.usize(1..4))
                .cloned()
                .collect::<String>()
                .repeat(1 << self.random.u8(1..12)),
            6 => self.random.choice(&lines[near])?.trim_end().to_owned() + " " + &lines[row][at],
            7..14 if own_kind == "type" => self.one_of(TYPES)?,
            7..14 if own_kind == "0" => self.one_of(NUMBERS)?,
            7..10 if own_kind.len() == 1 => self.one_of(VALUES)?,
            7..14 => self
                .random
                .choice(lines[near].iter().filter(|&other| kind(Some(other)) == own_kind).collect::<Vec<_>>())?
                .clone(),
            _ => self.random.choice(self.alike.get(&context(&lines[row], at))?)?.clone(),
        };
        // A type that changes everywhere often leaves the program valid.
        if own_kind == "type" && new.len() < 40 && self.random.u8(..4) > 0 {
            lines.iter_mut().flatten().filter(|token| token.trim_end() == old).for_each(|token| token.clone_from(&new));
        }
        lines[row][at] = new;
        Some(())
    }
}
