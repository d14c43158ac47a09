//! Functions with any graph of blocks, loops with several entries too. A budget of rounds makes them end.

use std::mem::take;

use fastrand::Rng;
use isel_nodes::{Op, Type};

use super::{Function, Generator, Operand, Parameter, Signature, Ty, convention, listed};

/// The successors of each block. Block 0 is the entry, the last returns, and each has an edge from an earlier one.
fn graph(function: &Function) -> Vec<Vec<usize>> {
    let (seeds, last) = (function.blocks.iter().map(|block| block.0), function.blocks.len());
    let mut successors: Vec<Vec<usize>> = vec![];
    for (block, seed) in std::iter::once(function.seed).chain(seeds).take(last).enumerate() {
        let random = &mut Rng::with_seed(seed);
        let is_next_reached = successors.iter().any(|targets| targets.contains(&(block + 1)));
        let later = |random: &mut Rng| (block + 1 + random.usize(..4)).min(last);
        let first = if is_next_reached { later(random) } else { block + 1 };
        successors.push(match random.u8(..10) {
            0 if is_next_reached => vec![],
            0..3 => vec![first],
            3..6 if block > 0 => vec![block - random.usize(..block.min(4)), first],
            6 => std::iter::once(first).chain((0..random.u8(1..6)).map(|_| later(random))).collect(),
            _ => vec![first, later(random)],
        });
    }
    successors.push(vec![]);
    successors
}

/// For each block, one bit for each block that dominates it.
fn dominators(successors: &[Vec<usize>]) -> Vec<u64> {
    let mut sets = vec![u64::MAX; successors.len()];
    sets[0] = 1;
    for _ in successors {
        for (block, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&target| sets[target] &= sets[block] | 1 << target);
        }
    }
    sets
}

impl Generator<'_> {
    fn parameter(&mut self, is_kernel: bool) -> Parameter {
        let ty = self.carried_type();
        // The host knows only the types that fill their bytes.
        let is_plain = |ty: &Ty| [8, 16, 32, 64].contains(&ty.primitive().element().bits());
        let is_known = |ty: &Ty| {
            is_plain(ty) || *ty == Type::I1.into() || matches!(ty, Ty::Struct(fields, _) if fields.iter().all(is_plain))
        };
        let is_pointer = ty.primitive().is_pointer();
        if is_kernel && (is_pointer || !is_known(&ty)) {
            return self.parameter(true);
        } else if !is_pointer && self.one_in(6) {
            let (name, space) = match (self.machine.is_r600(), is_kernel) {
                (true, true) => ("byref", 4),
                (true, false) => ("byval", 5),
                _ => ("byval", 0),
            };
            let attributes = format!("{name}({ty}) align {} ", ty.align());
            return Parameter { ty: Type::pointer(space).into(), attributes, pointee: Some(ty) };
        }
        let is_narrow = ty.primitive().is_int() && ty.primitive().bits() < 32;
        let attributes = if is_narrow { self.pick(&["", "zeroext ", "signext "]) } else { "" }.into();
        Parameter { ty, attributes, pointee: None }
    }

    fn signature(&mut self, function: &Function, is_kernel: bool) -> Signature {
        let is_value = |parameter: &Parameter| !parameter.ty.primitive().is_pointer();
        let result = std::iter::repeat_with(|| self.parameter(false)).find(is_value).expect("the draws go on");
        let count = if !is_kernel && !self.machine.is_r600() && self.one_in(6) { self.random.u8(1..4) } else { 0 };
        let rest =
            (0..count).map(|_| self.pick(&[Type::I32, Type::I64, Type::F64, Type::I16, Type::V4F32]).into()).collect();
        let parameters = (0..function.parameters).map(|_| self.parameter(is_kernel)).collect();
        Signature {
            name: if is_kernel { "@k".into() } else { format!("@f{}", self.callees.len()) },
            result,
            parameters,
            rest,
        }
    }

    /// Stores what the arguments are, and gives the start of the definition.
    fn header(&mut self, signature: &Signature, is_kernel: bool) -> String {
        let mut parameters = vec!["ptr addrspace(1) %buffer".to_string()];
        match is_kernel {
            true => self.prologue.start_kernel(self.machine),
            false => parameters.push("ptr addrspace(1) %own, i32 %thread".into()),
        }
        for (index, Parameter { ty, attributes, pointee }) in signature.parameters.iter().enumerate() {
            parameters.push(format!("{ty} {attributes}%a{index}"));
            let argument = Operand::new(ty.clone(), format_args!("%a{index}"));
            let Some(pointee) = pointee else {
                self.keep(argument);
                continue;
            };
            let value = self.text.put(pointee.clone(), format_args!("load {pointee}, {argument}"));
            if !attributes.starts_with("byref") && self.one_in(2) {
                self.text.line(format_args!("store volatile i8 7, {argument}"));
            }
            self.keep(value);
        }
        if !signature.rest.is_empty() {
            parameters.push("...".into());
            let list = self.text.put(Type::PTR, "alloca ptr");
            self.text.line(format_args!("call void @llvm.va_start.p0({list})"));
            for ty in &signature.rest {
                let value = self.text.put(ty.clone(), format_args!("va_arg {list}, {ty}"));
                self.keep(value);
            }
        }
        let (Signature { name, result, .. }, parameters) = (signature, listed(parameters));
        if is_kernel {
            return format!("define {} void {name}({parameters}) #0", convention(self.machine));
        }
        let (linkage, inlining) = (self.pick(&["", "internal "]), self.pick(&["", "noinline ", "alwaysinline "]));
        format!("define {linkage}{}{} {name}({parameters}) {inlining}#0", result.attributes, result.ty)
    }

    pub(super) fn function(&mut self, function: &Function, is_kernel: bool) -> String {
        (self.random, self.pool, self.variables, self.scratch) =
            (Rng::with_seed(function.seed), vec![], vec![], vec![]);
        let signature = self.signature(function, is_kernel);
        let header = self.header(&signature, is_kernel);
        for _ in 0..function.variables {
            // Two of one type can change places.
            let ty = self.variables.last().map(|last| last.ty.clone());
            let ty = ty.filter(|_| self.one_in(2)).unwrap_or_else(|| self.carried_type());
            let value = self.value(&ty, 0);
            self.variables.push(value);
        }
        let successors = graph(function);
        let dominators = dominators(&successors);
        let edges = |to: usize| {
            let from =
                successors.iter().enumerate().flat_map(|(from, targets)| targets.iter().map(move |&to| (from, to)));
            from.filter(|edge| edge.1 == to).map(|edge| edge.0).collect::<Vec<_>>()
        };
        // Besides the variables, each block passes on the rounds that are left and a hash of the path.
        let mut hidden = [Operand::number(Type::I32, self.random.u8(1..7)), Operand::number(Type::I32, 1u8)];
        let (mut texts, mut ends, mut defined) = (vec![], Vec::<Vec<Operand>>::new(), Vec::<Vec<Operand>>::new());
        for (block, targets) in successors.iter().enumerate() {
            let (seed, steps) = if block == 0 {
                (!function.seed, &function.entry)
            } else {
                (function.blocks[block - 1].0, &function.blocks[block - 1].1)
            };
            if block > 0 {
                let phi =
                    |(at, value): (usize, &Operand)| Operand::new(value.ty.clone(), format_args!("%v{block}.{at}"));
                self.variables = match edges(block)[..] {
                    [only] => ends[only].clone(),
                    _ => ends[0].iter().enumerate().map(phi).collect(),
                };
                hidden = hidden.map(|_| self.variables.pop().expect("two are hidden"));
                hidden.reverse();
                let dominating = defined.iter().enumerate().filter(|(other, _)| dominators[block] >> other & 1 != 0);
                self.pool = dominating.flat_map(|(_, values)| values.clone()).collect();
                let turned =
                    self.text.node(Op::Mul, "", Type::I32, &[hidden[1].clone(), Operand::number(Type::I32, 31u8)]);
                hidden[1] = self.text.node(Op::Xor, "", Type::I32, &[turned, Operand::number(Type::I32, block)]);
            }
            let inherited = if block == 0 { 0 } else { self.pool.len() };
            self.pool.extend(self.variables.clone());
            steps.iter().for_each(|&step| self.step(step));
            self.random = Rng::with_seed(!seed);
            if self.variables.len() > 1 && self.variables[0].ty == self.variables[1].ty && self.one_in(2) {
                self.variables.swap(0, 1);
            }
            if targets.is_empty() {
                let shown =
                    self.variables.iter().chain(hidden.get(1).filter(|_| block > 0)).cloned().collect::<Vec<_>>();
                shown.iter().for_each(|value| self.output(value));
                let result = if is_kernel { "void".into() } else { self.value(&signature.result.ty, 1).to_string() };
                self.text.line(format_args!("ret {result}"));
            } else {
                self.branch(block, targets, &mut hidden[0]);
            }
            defined.push(self.pool.split_off(inherited));
            ends.push([&self.variables[..], &hidden].concat());
            texts.push(take(&mut self.text.lines));
        }
        let mut text = format!("{header} {{\nb0:\n{}{}", take(&mut self.prologue.lines), texts[0]);
        for (block, lines) in texts.iter().enumerate().skip(1) {
            text += &format!("b{block}:\n");
            for (at, variable) in ends[0].iter().enumerate().filter(|_| edges(block).len() > 1) {
                let incoming = edges(block).into_iter().map(|from| format!("[{}, %b{from}]", ends[from][at].text));
                text += &format!("  %v{block}.{at} = phi {} {}\n", variable.ty, listed(incoming));
            }
            text += lines;
        }
        self.callees.push(signature);
        text + "}\n"
    }

    fn branch(&mut self, block: usize, targets: &[usize], rounds: &mut Operand) {
        match *targets {
            [only] => self.text.line(format_args!("br label %b{only}")),
            [first, second] => {
                let mut test = self.condition();
                if first <= block {
                    *rounds =
                        self.text.node(Op::Sub, "", Type::I32, &[rounds.clone(), Operand::number(Type::I32, 1u8)]);
                    let goes_on =
                        self.text.node(Op::SetSgt, "", Type::I1, &[rounds.clone(), Operand::number(Type::I32, 0u8)]);
                    test =
                        if self.one_in(2) { goes_on } else { self.text.node(Op::And, "", Type::I1, &[goes_on, test]) };
                }
                if self.one_in(3) {
                    let opposite = self.text.node(Op::Xor, "", Type::I1, &[test, Operand::new(Type::I1, true)]);
                    return self.text.line(format_args!("br {opposite}, label %b{second}, label %b{first}"));
                }
                self.text.line(format_args!("br {test}, label %b{first}, label %b{second}"));
            }
            _ => {
                let ty = self.pick(&[Type::int(5), Type::I8, Type::I32, Type::I32, Type::I64, Type::I128]);
                let (narrow, mut case) = (self.input(&Type::int(3).into()), -self.random.i128(1..6));
                let value = self.text.cast("sext", &narrow, ty);
                let mut cases = String::new();
                for target in &targets[1..] {
                    case += self.random.i128(1..3);
                    cases += &format!(" {ty} {case}, label %b{target}");
                }
                self.text.line(format_args!("switch {value}, label %b{} [{cases} ]", targets[0]));
            }
        }
    }

    /// A test on which threads are likely to differ.
    fn condition(&mut self) -> Operand {
        if let Some(flag) = self.variables.iter().find(|variable| variable.ty == Type::I1.into()).cloned()
            && self.one_in(2)
        {
            return flag;
        }
        if self.one_in(2) { self.test(0, 1) } else { self.value(&Type::I1.into(), 2) }
    }
}
