//! Makes a kernel of a rule's source pattern.

mod access;

use bnum::cast::As;
use fastrand::Rng;
use isel_execute::generate::{Operand, Text, pick};
use isel_execute::{Machine, draw};
use isel_gen::model::{Attribute, Case, Expr, Key, Path, Rule, Stage, Target};
use isel_nodes::{Op, Order, Type};

/// One choice of all that a pattern leaves open.
pub struct Sample<'a> {
    target: &'a Target,
    rule: &'a Rule,
    machine: &'a Machine,
    features: u128,
    constants: Vec<(&'a Path, u64)>,
    flag: &'static str,
    space: u32,
    order: Order,
    bytes: u32,
    count: u32,
    lane: u64,
    /// What stands for `i32` and for `f32` where the pattern takes any integer or float.
    open_types: [Type; 2],
    text: Text,
    values: Vec<(Path, Operand)>,
}

fn op_at(rule: &Rule, path: &[usize]) -> Option<Op> {
    rule.tests.iter().find_map(|test| match (&test.0, &test.1[..]) {
        (Key::Op(at), &[Case::Op(op)]) if at == path => Some(op),
        _ => None,
    })
}

/// Whether the input can say each node of the pattern.
pub fn is_writable(rule: &Rule) -> bool {
    rule.root.is_some()
        && rule.example.iter().all(|(path, ty, _)| match op_at(rule, path) {
            None | Some(Op::Const) => *ty != Type::F128,
            Some(Op::Symbol) => op_at(rule, &[]).is_some_and(Op::is_access),
            Some(op) if op.is_access() || op == Op::Fence => path.is_empty(),
            Some(op) => {
                (Op::Add..=Op::Bitcast).contains(&op)
                    || matches!(op, Op::Lo | Op::Hi | Op::Pair | Op::Select | Op::BuildVector | Op::ExtractLane)
            }
        })
}

fn type_at(rule: &Rule, [int, float]: [Type; 2], path: &[usize]) -> Type {
    match rule.example.iter().find(|example| example.0 == path).map(|example| (example.1, example.2)) {
        Some((Type::I32, false)) => int,
        Some((Type::F32, false)) => float,
        Some((Type::B128, _)) => Type::I128,
        found => found.map_or(Type::VOID, |found| found.0),
    }
}

impl<'a> Sample<'a> {
    /// Draws a choice, and gives it unless a guard is sure to fail.
    pub fn draw(
        target: &'a Target,
        rule: &'a Rule,
        (machine, features): &'a (Machine, u128),
        random: &mut Rng,
    ) -> Option<Sample<'a>> {
        let is_access = op_at(rule, &[]).is_some_and(Op::is_access);
        let open_types = match rule.stage {
            Stage::Select => [Type::I32, Type::F32],
            _ => [
                Type::int(pick(random, &[8, 16, 24, 32, 64, 128])),
                pick(random, &[Type::F16, Type::BF16, Type::F32, Type::F64]),
            ],
        };
        let mut constants: Vec<(&Path, u64)> = vec![];
        for (path, ..) in rule.example.iter().filter(|example| op_at(rule, &example.0) == Some(Op::Const)) {
            let ty = type_at(rule, open_types, path);
            let stated = rule.guards.iter().find_map(|guard| match guard {
                Expr::IsInt(at, number) if at == path => Some(*number as u64),
                Expr::IsFloat(at, number) if at == path => Some(isel_nodes::float_bits(ty, *number) as u64),
                _ => None,
            });
            let drawn = match (random.u8(..8), constants.last()) {
                _ if is_access && path[0] == 0 => 32,
                (0, Some(last)) => !last.1,
                (1..4, _) if ty.is_int() => random.u64(1..32),
                _ => draw(ty, random).as_::<u64>(),
            };
            constants.push((path, stated.unwrap_or(drawn) & ty.mask()));
        }
        let sample = Sample {
            target,
            rule,
            machine,
            features: *features,
            constants,
            flag: pick(random, &["", "", "afn", "contract", "arcp", "volatile"]),
            space: pick(random, &[1, 1, 3, 4, 5]),
            order: pick(random, &[Order::NotAtomic, Order::NotAtomic, Order::Monotonic, Order::SeqCst]),
            bytes: 1 << random.u8(..5),
            count: pick(random, &[1, 1, 2, 4]),
            lane: random.u64(..2),
            open_types,
            text: Text::default(),
            values: vec![],
        };
        (sample.is_valid() && rule.guards.iter().all(|guard| sample.value_of(guard) != Some(0))).then_some(sample)
    }

    fn type_at(&self, path: &[usize]) -> Type {
        type_at(self.rule, self.open_types, path)
    }

    fn is_valid(&self) -> bool {
        let Some(op) = op_at(self.rule, &[]).filter(|op| op.is_access()) else { return self.flag != "volatile" };
        let ty = self.type_at(if op == Op::Store { &[1] } else { &[] });
        let is_plain = matches!(op, Op::Load | Op::Store) && self.order == Order::NotAtomic;
        (self.space != 4 || op == Op::Load && is_plain)
            && (is_plain || self.count == 1 && self.order != Order::NotAtomic)
            && (8 * self.bytes == ty.bits()
                || 8 * self.bytes < ty.bits() && ty.is_int() && matches!(op, Op::Load | Op::Store))
            && (self.count == 1 || !ty.is_vector() && self.bytes * self.count <= 16)
    }

    /// The value of a guard, where the choice decides it.
    fn value_of(&self, guard: &Expr) -> Option<u64> {
        guard.evaluate(self.target, &|leaf| self.leaf(leaf))
    }

    fn leaf(&self, guard: &Expr) -> Option<u64> {
        let constant = |path| self.constants.iter().find(|constant| constant.0 == path).map(|constant| constant.1);
        Some(match guard {
            Expr::Features(wanted) => (self.features & wanted == *wanted).into(),
            Expr::Flag(flag, _) => (flag.spelling() == self.flag).into(),
            Expr::Attribute(attribute, _) => match attribute {
                Attribute::Space => self.space.into(),
                Attribute::Order => self.order as u64,
                Attribute::Bytes => self.bytes.into(),
                Attribute::Count => self.count.into(),
                Attribute::Lane => self.lane,
                _ => return None,
            },
            Expr::Immediate(path) => constant(path)?,
            Expr::Signed(path) => self.type_at(path).signed(constant(path)?) as u64,
            _ => return None,
        })
    }

    fn own(&mut self, offset: usize) -> Operand {
        self.text.offset(&Operand::new(Type::pointer(1), "%own"), offset)
    }

    fn input(&mut self, ty: Type) -> Operand {
        let address = self.own(64 * self.values.len());
        self.text.put(ty, format_args!("load {ty}, {address}"))
    }

    fn value(&mut self, path: &[usize]) -> Operand {
        let twin = self.rule.guards.iter().find_map(|guard| match guard {
            Expr::SameValue(first, second) if second == path => self.values.iter().find(|value| value.0 == *first),
            _ => None,
        });
        let ty = self.type_at(path);
        let value = match (twin, op_at(self.rule, path)) {
            (Some(twin), _) => twin.1.clone(),
            (_, None) => self.input(ty),
            (_, Some(Op::Const)) => {
                Operand::number(ty, self.constants.iter().find(|constant| constant.0 == path).unwrap().1)
            }
            (_, Some(op)) => {
                let children = self
                    .rule
                    .example
                    .iter()
                    .map(|example| &example.0)
                    .filter(|child| child.split_last().is_some_and(|split| split.1 == path));
                let mut operands: Vec<Operand> = children.map(|child| self.value(child)).collect();
                let source = operands[0].ty.primitive();
                if matches!(op, Op::Shl | Op::Srl | Op::Sra | Op::UShlSat | Op::SShlSat) {
                    operands[1] = self.text.resize(&operands[1], source, "zext");
                }
                let takes_flags =
                    source.element().is_float() && source == ty && op != Op::Bitcast && !self.flag.is_empty();
                match op {
                    Op::ExtractLane => {
                        self.text.put(ty, format_args!("extractelement {}, i32 {}", operands[0], self.lane))
                    }
                    _ => self.text.node(
                        op,
                        &if takes_flags { format!("{} ", self.flag) } else { String::new() },
                        ty,
                        &operands,
                    ),
                }
            }
        };
        self.values.push((path.into(), value.clone()));
        value
    }

    pub fn kernel(mut self) -> String {
        self.text.start_kernel(self.machine);
        let (variable, result) = match op_at(self.rule, &[]) {
            Some(op) if op.is_access() => self.access(op),
            Some(Op::Fence) => {
                self.text.line("fence seq_cst");
                (String::new(), Some(self.input(Type::I32)))
            }
            _ => (String::new(), Some(self.value(&[]))),
        };
        if let Some(result) = result {
            let address = self.own(1024);
            self.text.line(format_args!("store {result}, {address}"));
        }
        variable + &self.text.into_kernel(self.machine)
    }
}
