//! The relocatable ELF object that Mesa loads.

use isel_ir::{Error, ErrorKind, Linkage, Module, Result};
use object::write::elf::{FileHeader, Rel, SectionHeader, Sym, Writer};
use object::{Endianness, elf};
use rustc_hash::FxHashMap;

use super::encode::Encoded;
use super::{Table, configuration};
use crate::Chip;
use crate::kernel::Kernel;

const KERNEL_ALIGN: usize = 256;
const R_AMDGPU_ABS32: elf::RelocationType = elf::RelocationType(6);

struct Symbol {
    global: usize,
    kind: elf::SymbolType,
    /// The offset in `.text` and the size; `None` if it is not defined here.
    extent: Option<(usize, usize)>,
}

#[derive(Default)]
struct Contents {
    text: Vec<u8>,
    align: usize,
    symbols: Vec<Symbol>,
    /// The offset of each address, and its global. The addend is in place.
    addresses: Vec<(usize, usize)>,
}

impl Contents {
    fn define(&mut self, global: usize, kind: elf::SymbolType, bytes: &[u8], size: usize, align: usize) -> usize {
        let start = self.text.len().next_multiple_of(align);
        self.text.resize(start + size, 0);
        self.text[start..][..bytes.len()].copy_from_slice(bytes);
        self.symbols.push(Symbol { global, kind, extent: Some((start, size)) });
        self.align = self.align.max(align);
        start
    }

    fn of(kernels: &[Kernel], tables: &[Table]) -> Contents {
        let mut contents = Contents { align: KERNEL_ALIGN, ..Contents::default() };
        for kernel in kernels {
            let Encoded { bytes, addresses, .. } = &kernel.encoded;
            let start = contents.define(kernel.global, elf::STT_FUNC, bytes, bytes.len(), KERNEL_ALIGN);
            contents.addresses.extend(addresses.iter().map(|&(offset, global)| (start + offset, global)));
        }
        for &Table { global, ref image, size, align } in tables {
            let Some(image) = image else {
                contents.symbols.push(Symbol { global, kind: elf::STT_NOTYPE, extent: None });
                continue;
            };
            let start = contents.define(global, elf::STT_OBJECT, &image.bytes, size as usize, align as usize);
            for relocation in &image.relocations {
                let offset = start + relocation.offset as usize;
                contents.text[offset..][..4].copy_from_slice(&(relocation.addend as u32).to_le_bytes());
                contents.addresses.push((offset, relocation.global));
            }
        }
        // The constant at the end may be fetched as part of a whole word.
        contents.text.resize(contents.text.len().next_multiple_of(4), 0);
        contents
    }
}

fn binding(linkage: Linkage) -> elf::SymbolBind {
    match linkage {
        Linkage::Internal | Linkage::AvailableExternally => elf::STB_LOCAL,
        Linkage::External | Linkage::Appending => elf::STB_GLOBAL,
        _ => elf::STB_WEAK,
    }
}

pub(super) fn object(module: &Module, chip: Chip, kernels: &[Kernel], tables: &[Table]) -> Result<Vec<u8>> {
    let Contents { text, align, mut symbols, addresses } = Contents::of(kernels, tables);
    let words = kernels.iter().flat_map(configuration).flat_map(<[u32; 2]>::from);
    let config: Vec<u8> = words.flat_map(u32::to_le_bytes).collect();
    let binding_of = |symbol: &Symbol| binding(module.globals[symbol.global].linkage);
    symbols.sort_by_key(|symbol| binding_of(symbol) != elf::STB_LOCAL);
    let first_global = 1 + symbols.partition_point(|symbol| binding_of(symbol) == elf::STB_LOCAL) as u32;
    let mut globals = symbols.iter().map(|symbol| &module.globals[symbol.global]);
    if let Some(global) = globals.find(|global| global.name.contains(&0)) {
        return Err(Error::unsupported(global.place, "the name of a symbol cannot hold a zero byte"));
    }

    let failure = |cause: object::write::Error| Error::new(ErrorKind::Internal, None, cause.to_string());
    let mut out = vec![];
    let mut writer = Writer::new(Endianness::Little, false, &mut out);
    writer.reserve_file_header();
    writer.reserve_null_section_index();
    let [text_name, config_name, relocations_name] =
        [".text", ".AMDGPU.config", ".rel.text"].map(|name| writer.add_section_name(name.as_bytes()));
    let text_index = writer.reserve_section_index();
    writer.reserve_section_index();
    writer.reserve_section_index();
    let symbols_index = writer.reserve_symtab_section_index();
    writer.reserve_strtab_section_index();
    writer.reserve_shstrtab_section_index();
    let (text_offset, config_offset) =
        (writer.reserve(text.len() as u64, KERNEL_ALIGN as u64), writer.reserve(config.len() as u64, 4));
    writer.reserve_null_symbol_index();
    let (mut names, mut indices) = (vec![], FxHashMap::default());
    for symbol in &symbols {
        indices.insert(symbol.global, writer.reserve_symbol_index(symbol.extent.map(|_| text_index)).0);
        names.push(writer.add_string(&module.globals[symbol.global].name));
    }
    let relocations_offset = writer.reserve_relocations(addresses.len(), false);
    writer.reserve_symtab();
    writer.reserve_strtab().map_err(failure)?;
    writer.reserve_shstrtab().map_err(failure)?;
    writer.reserve_section_headers();

    let header = FileHeader {
        os_abi: elf::ELFOSABI_NONE,
        abi_version: 0,
        e_type: elf::ET_REL,
        e_machine: elf::EM_AMDGPU,
        e_entry: 0,
        e_flags: elf::FileFlags(chip.settings.machine as u32),
    };
    writer.write_file_header(&header).map_err(failure)?;
    for (offset, bytes) in [(text_offset, &text), (config_offset, &config)] {
        writer.pad_until(offset);
        writer.write(bytes);
    }
    writer.write_align_relocation();
    for &(offset, global) in &addresses {
        let entry = Rel { r_offset: offset as u64, r_sym: indices[&global], r_type: R_AMDGPU_ABS32, r_addend: 0 };
        writer.write_relocation(false, &entry);
    }
    writer.write_null_symbol();
    for (symbol, name) in symbols.iter().zip(names) {
        let (start, size) = symbol.extent.unwrap_or_default();
        writer.write_symbol(&Sym {
            section: symbol.extent.map(|_| text_index.0),
            st_name: writer.string_offset(Some(name)),
            st_info: elf::SymbolInfo::new(binding_of(symbol), symbol.kind),
            st_other: elf::SymbolOther::default(),
            st_shndx: elf::SHN_UNDEF,
            st_value: start as u64,
            st_size: size as u64,
        });
    }
    writer.write_strtab();
    writer.write_shstrtab();

    writer.write_null_section_header();
    let text_section = (text_name, elf::SHF_ALLOC | elf::SHF_EXECINSTR, text_offset, text.len(), align);
    for (name, flags, offset, size, align) in
        [text_section, (config_name, elf::SectionFlags(0), config_offset, config.len(), 1)]
    {
        writer.write_section_header(&SectionHeader {
            sh_name: writer.section_name_offset(Some(name)),
            sh_type: elf::SHT_PROGBITS,
            sh_flags: flags,
            sh_addr: 0,
            sh_offset: offset,
            sh_size: size as u64,
            sh_link: 0,
            sh_info: 0,
            sh_addralign: align as u64,
            sh_entsize: 0,
        });
    }
    let count = addresses.len();
    writer.write_relocation_section_header(
        relocations_name,
        text_index,
        symbols_index,
        relocations_offset,
        count,
        false,
    );
    writer.write_symtab_section_header(first_global);
    writer.write_strtab_section_header();
    writer.write_shstrtab_section_header();
    Ok(out)
}
