//! A listing for people: each CF instruction, with its clause beneath it.

use isel_backend::{Append, Code, MachineBlock, Symbol, Syntax, print};
use isel_ir::Module;
use isel_nodes::Type;

use super::encode::groups;
use super::{Table, configuration};
use crate::Chip;
use crate::description::{DESCRIPTION, Opcode};
use crate::flow::Control;
use crate::kernel::Kernel;
use crate::program::{Instruction, Kind, Operand, TRANS};

const SLOTS: [&str; 5] = ["x", "y", "z", "w", "t"];

/// Every operand reaches the printer as text, so it has nothing to ask.
struct AllText;

impl Syntax for AllText {
    fn immediate(&self, _: Type, _: u64, _: &mut Vec<u8>) {}
    fn symbol(&self, _: Symbol, _: &mut Vec<u8>) {}
    fn label(&self, _: u32, _: &mut Vec<u8>) {}
}

struct Listing<'m, 'a> {
    module: &'m Module<'a>,
    out: Vec<u8>,
}

pub(super) fn listing(module: &Module, chip: Chip, kernels: &[Kernel], tables: &[Table]) -> Vec<u8> {
    let mut listing = Listing { module, out: vec![] };
    listing.out.text("; R600 code for ").text(chip.name).text("\n");
    kernels.iter().for_each(|kernel| listing.kernel(kernel));
    tables.iter().for_each(|table| listing.table(table));
    listing.out
}

impl Listing<'_, '_> {
    fn name(&self, global: usize) -> String {
        self.module.globals[global].name.escape_ascii().to_string()
    }

    fn kernel(&mut self, kernel: &Kernel) {
        let (code, name) = (&kernel.code, self.name(kernel.global));
        self.out.text("\n; registers: ").number(kernel.registers).text(", stack entries: ").number(code.stack_entries);
        self.out.text(", words of local memory: ").number(kernel.local_words).text("\n");
        for (register, value) in configuration(kernel) {
            self.out.text(format!(".config {register:#x}, {value:#x}\n"));
        }
        self.out.text(name).text(":\n");
        for (index, (control, instruction)) in code.controls.iter().zip(&kernel.encoded.controls).enumerate() {
            let clause = &code.instructions[control.clause()];
            self.out.number(index);
            if let Control::Write(_) = control {
                self.instruction(instruction);
                continue;
            }
            self.fill(instruction.opcode, instruction.sources.iter().map(|number| number.value.to_string()));
            for group in groups(clause) {
                for (position, instruction) in group.iter().enumerate() {
                    let placement = instruction.placement;
                    let slots = match placement.copies {
                        _ if !instruction.is_alu() => "",
                        0 => SLOTS[usize::from(placement.slot)],
                        copies => &"xyzw"[..copies.into()],
                    };
                    self.out.text(if position == 0 { "\t  - " } else { "\t    " }).text(slots);
                    self.instruction(instruction);
                }
            }
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let outs: Vec<String> = instruction.outs.iter().map(|out| self.operand(out)).collect();
        let outs = (instruction.opcode.outs() > 0 || !outs.is_empty()).then(|| outs.join(" "));
        let sources: Vec<String> = instruction.sources.iter().map(|source| self.operand(source)).collect();
        self.fill(instruction.opcode, outs.into_iter().chain(sources));
    }

    /// Appends a tab, the description's spelling of an instruction, and the end of the line.
    fn fill(&mut self, opcode: Opcode, operands: impl IntoIterator<Item = String>) {
        let mut code = Code::default();
        let operands: Vec<_> = operands.into_iter().map(|text| code.add_text(text.as_bytes())).collect();
        code.push(opcode as u16, &operands);
        code.blocks.push(MachineBlock { label: None, instructions: 0..1 });
        print(&code, &DESCRIPTION, &AllText, &mut self.out);
    }

    fn operand(&self, operand: &Operand) -> String {
        let (value, channel) = (operand.value, SLOTS[operand.value as usize % 4]);
        let text = match operand.kind {
            Kind::Discarded => "_".into(),
            Kind::Variable | Kind::Cell => format!("T{}.{channel}", value / 4),
            Kind::Indexed => format!("T[{} + AR].{channel}", value / 4),
            Kind::Input => format!("KC{}[{}].{channel}", value / 128, value / 4 % 32),
            Kind::Literal if value.cast_signed().unsigned_abs() < 0x10000 => value.cast_signed().to_string(),
            Kind::Literal => format!("{value:#010x}"),
            Kind::Address => format!("@{}", self.name(value as usize)),
            Kind::Selector => "OQAP".into(),
            Kind::Previous if value == u32::from(TRANS) => "PS".into(),
            Kind::Previous => format!("PV.{channel}"),
        };
        let (sign, bar) = (if operand.is_negated { "-" } else { "" }, if operand.is_magnitude { "|" } else { "" });
        format!("{sign}{bar}{text}{bar}")
    }

    fn table(&mut self, table: &Table) {
        let name = self.name(table.global);
        let Some(image) = &table.image else {
            self.out.text("\n.extern ").text(name).text("\n");
            return;
        };
        self.out.text("\n.align ").number(table.align).text("\n").text(name).text(":\n");
        for row in image.bytes.chunks(16) {
            let bytes: Vec<String> = row.iter().map(|byte| format!("{byte:#04x}")).collect();
            self.out.text("\t.byte ").text(bytes.join(", ")).text("\n");
        }
        if table.size > image.bytes.len() as u64 {
            self.out.text("\t.zero ").number(table.size - image.bytes.len() as u64).text("\n");
        }
        for relocation in &image.relocations {
            let target = self.name(relocation.global);
            self.out.text(format!("\t.reloc {}, @{target}{:+}\n", relocation.offset, relocation.addend));
        }
    }
}
