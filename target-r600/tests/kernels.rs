//! The ABI, the object file and the refusals, through the public interface.

use isel_ir::{Error, Module};
use isel_target_r600::{Format, Options, compile};
use object::read::elf::ElfFile32;
use object::{Endianness, FileFlags, Object, ObjectSection, ObjectSymbol, RelocationFlags, SymbolKind, elf};

fn build(chip: &str, format: Format, text: &str) -> Result<Vec<u8>, Error> {
    compile(&mut Module::read(text.as_bytes())?, &Options { chip: Some(chip.into()), format }, &Default::default())
        .map(|output| output.code)
}

fn kernel(parameters: &str, body: &str) -> String {
    format!("define amdgpu_kernel void @k(ptr addrspace(1) %out{parameters}) {{\n{body}\nret void\n}}\n")
}

fn listing(chip: &str, text: &str) -> String {
    String::from_utf8(build(chip, Format::Assembly, text).unwrap()).unwrap()
}

#[track_caller]
fn assert_in_order(listing: &str, parts: &[&str]) {
    parts.iter().fold(listing, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("{part} in\n{listing}")).1);
}

#[test]
fn each_piece_of_an_argument_is_read_from_its_own_offset() {
    let stored = "store i32 %v, ptr addrspace(1) %out";
    for (parameters, body, expected) in [
        (", i8 %p, i8 signext %a", "%v = sext i8 %a to i32", "KC0[2].z, 8, 8"),
        (", i8 %p, i16 zeroext %a", "%v = zext i16 %a to i32", "KC0[2].z, 16"),
        (", <4 x i32> %a", "%v = extractelement <4 x i32> %a, i32 3", "KC0[4].x"),
        (", <3 x i32> %p, i32 %v", "", "KC0[4].y"),
        (
            ", <1 x i64> %a",
            "%w = bitcast <1 x i64> %a to <2 x i32> %v = extractelement <2 x i32> %w, i32 1",
            "KC0[3].x",
        ),
        (", { i8, i32 } %a", "%v = extractvalue { i8, i32 } %a, 1", "KC0[2].w"),
        (", ptr addrspace(4) byref(i32) align 16 %a", "%v = load i32, ptr addrspace(4) %a", "KC0[3].y"),
        (", [200 x i32] %p, i32 %v", "", "KC1[20].z"),
        (", [300 x i32] %p, i32 %v", "", "buffer 3"),
        (
            ", i8 %p",
            "%i = call ptr addrspace(7) @llvm.r600.implicitarg.ptr() %v = load i32, ptr addrspace(7) %i",
            "KC0[2].w",
        ),
    ] {
        let text = kernel(parameters, &format!("{body}\n{stored}"));
        let text = text + "declare ptr addrspace(7) @llvm.r600.implicitarg.ptr()";
        assert_in_order(&listing("redwood", &text), &[expected]);
    }
}

#[test]
fn the_host_is_told_where_the_arguments_go() {
    let text = kernel(
        ", i8 %a, <3 x i16> %b, ptr addrspace(4) byref([3 x i32]) align 4 %c",
        "store i8 %a, ptr addrspace(3) @v",
    );
    let text = text + "@v = addrspace(3) global [6 x i8] poison";
    let output =
        compile(&mut Module::read(text.as_bytes()).unwrap(), &Options::default(), &Default::default()).unwrap();
    let places: Vec<_> = output.kernels[0].parameters.iter().map(|each| (each.offset, each.size)).collect();
    assert_eq!(places, [(0, 4), (4, 1), (8, 8), (16, 12)]);
    assert_eq!((&*output.kernels[0].name, output.kernels[0].shared_bytes), ("k", 6));
}

#[test]
fn a_kernel_has_these_words() {
    let bytes = build("redwood", Format::Object, &kernel("", "store i32 7, ptr addrspace(1) %out")).unwrap();
    let file = ElfFile32::<Endianness>::parse(&*bytes).unwrap();
    let text = file.section_by_name(".text").unwrap().data().unwrap();
    let words: Vec<u32> = text.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    // ALU with one line locked; STORE_RAW that ends the program; LSHR_INT and MOV; their two literals.
    assert_eq!(
        words,
        [0x4000_0002, 0xa008_0800, 0x0000_a020, 0x95e0_1000, 0x001f_a482, 0x0000_0b10, 0x8000_04fd, 0x0020_0c90, 2, 7]
    );
}

#[test]
fn the_object_has_symbols_relocations_and_a_configuration() {
    let text = kernel(
        ", i32 %i",
        "%p = getelementptr i32, ptr addrspace(4) @table, i32 %i
         %v = load i32, ptr addrspace(4) %p
         store i32 %v, ptr addrspace(3) @shared",
    ) + "@table = internal addrspace(4) constant [2 x i32] [i32 1, i32 2]
         @shared = internal addrspace(3) global [10 x i8] undef
         define i32 @helper() { ret i32 0 }
         define amdgpu_kernel void @second() { ret void }";
    let bytes = build("cayman", Format::Object, &text).unwrap();
    let file = ElfFile32::<Endianness>::parse(&*bytes).unwrap();
    assert!(matches!(file.flags(), FileFlags::Elf { e_flags: elf::FileFlags(15), .. }));
    let symbols: Vec<_> =
        file.symbols().map(|symbol| (symbol.name().unwrap(), symbol.kind(), symbol.address())).collect();
    assert_eq!(
        symbols,
        [("table", SymbolKind::Data, 264), ("k", SymbolKind::Text, 0), ("second", SymbolKind::Text, 256)]
    );
    let section = file.section_by_name(".text").unwrap();
    assert_eq!(section.data().unwrap()[264..], [1, 0, 0, 0, 2, 0, 0, 0]);
    let relocations: Vec<_> = section.relocations().map(|(_, relocation)| relocation.flags()).collect();
    assert_eq!(relocations, [RelocationFlags::Elf { r_type: elf::RelocationType(6) }]);
    let config = [0x288d4u32, 2, 0x2880c, 0, 0x288e8, 3, 0x288d4, 2, 0x2880c, 0, 0x288e8, 0].map(u32::to_le_bytes);
    assert_eq!(file.section_by_name(".AMDGPU.config").unwrap().data().unwrap(), config.as_flattened());
}

#[test]
fn accesses_stay_on_their_side_of_a_barrier() {
    let body = "store i32 1, ptr addrspace(1) %out
                store i32 2, ptr addrspace(3) %local
                call void @llvm.r600.group.barrier()
                %a = load i32, ptr addrspace(1) %in
                %b = load i32, ptr addrspace(3) %other
                %sum = add i32 %a, %b
                store i32 %sum, ptr addrspace(3) %local";
    let parameters = ", ptr addrspace(1) %in, ptr addrspace(3) %local, ptr addrspace(3) %other";
    let listing = listing("cypress", &(kernel(parameters, body) + "declare void @llvm.r600.group.barrier()"));
    assert_in_order(&listing, &["STORE_RAW", "GROUP_BARRIER", "VTX_READ"]);
    assert_in_order(&listing, &["LDS_WRITE", "GROUP_BARRIER", "LDS_READ_RET"]);
}

#[test]
fn only_chips_with_the_erratum_push_by_itself() {
    let level = |n: u32| {
        format!(
            "%c{n} = icmp ugt i32 %x, {n} br i1 %c{n}, label %in{n}, label %out{n}
             out{n}: store volatile i32 {n}, ptr addrspace(1) %out ret void
             in{n}:\n"
        )
    };
    let text = kernel(", i32 %x", &((1..=4).map(level).collect::<String>() + "store i32 0, ptr addrspace(1) %out"));
    assert_eq!(["redwood", "cedar", "cypress"].map(|chip| listing(chip, &text).matches("\tPUSH ").count()), [1, 0, 0]);
}

#[test]
fn what_cannot_run_is_refused_at_its_place() {
    let rest = "@writable = addrspace(1) global i32 0
                @table = addrspace(4) constant i32 0
                declare void @declared()
                declare <4 x float> @llvm.r600.tex(<4 x float>)
                define void @recursive() { call void @recursive() ret void }";
    for (parameters, line, cause) in [
        (", double %a", "%v = fadd double %a, %a store double %v, ptr addrspace(1) %out", "`double`"),
        ("", "call void @declared()", "only declared"),
        (", ptr %f", "call void %f()", "indirect"),
        (", ptr %p", "store i32 0, ptr %p", "flat pointers"),
        ("", "store i32 0, ptr addrspace(1) @writable", "no writable globals"),
        (
            ", i32 %n",
            "%p = alloca i32, i32 %n, addrspace(5) store volatile i32 0, ptr addrspace(5) %p",
            "dynamic `alloca`",
        ),
        (
            "",
            "%v = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic store i32 %v, ptr addrspace(1) %out",
            "old value",
        ),
        (", <4 x float> %a", "%v = call <4 x float> @llvm.r600.tex(<4 x float> %a)", "images"),
    ] {
        let text = kernel(parameters, line) + rest;
        let error = build("cypress", Format::Object, &text).unwrap_err();
        assert_in_order(&error.to_string(), &["`@k`", cause]);
        assert_eq!(text[..error.offset().unwrap()].matches('\n').count(), 1, "{error}");
    }
    let either = "%p = select i1 %c, ptr addrspace(4) %a, ptr addrspace(4) @table
                  %v = load i32, ptr addrspace(4) %p store i32 %v, ptr addrspace(1) %out";
    let crowded =
        "%v = load volatile <600 x i32>, ptr addrspace(1) %out store volatile <600 x i32> %v, ptr addrspace(1) %out";
    let large = "%p = alloca [500 x i32], addrspace(5) %q = getelementptr i32, ptr addrspace(5) %p, i32 %n
                 store volatile i32 0, ptr addrspace(5) %q";
    let stored = "store i32 %v, ptr addrspace(1) %out";
    for (chip, text, cause) in [
        ("cypress", kernel(", i1 %c, ptr addrspace(4) %a", either) + rest, "different buffers"),
        ("cypress", kernel("", crowded), "124 registers"),
        ("cypress", kernel("", &crowded.replace("600", "4000")), "124 registers"),
        ("cypress", kernel(", i32 %n", large), "private memory takes 2000 bytes"),
        ("cypress", kernel("", "call void @recursive()") + rest, "is recursive"),
        ("cypress", kernel(", ptr addrspace(4) byref([1073741824 x i32]) %a, i32 %v", stored), "4 GiB"),
        ("rv770", kernel("", ""), "older than Evergreen"),
    ] {
        assert_in_order(&build(chip, Format::Object, &text).unwrap_err().to_string(), &[cause]);
    }
}

#[test]
fn a_call_through_an_alias_is_inlined() {
    let text = kernel("", "%v = call i32 @other(i32 40) store i32 %v, ptr addrspace(1) %out")
        + "@other = alias i32 (i32), ptr @next
           define internal i32 @next(i32 %a) { %b = add i32 %a, 2 ret i32 %b }";
    assert_in_order(&listing("redwood", &text), &["MOV", ", 42"]);
}

#[test]
fn a_shader_is_refused_by_name() {
    for (convention, cause) in [
        ("amdgpu_ps", "`@main` is a graphics shader (`amdgpu_ps`)"),
        ("cc 87", "`@main` is a graphics shader (`amdgpu_vs`)"),
        ("cc 10", "`@main` has the calling convention 10"),
    ] {
        let error = build("cypress", Format::Object, &format!("define {convention} void @main() {{ ret void }}"));
        assert_eq!(error.unwrap_err().to_string(), format!("{cause}, which is not supported"));
    }
}

/// Each kernel reads `@table` at a computed place, and then through the pointer `%p`.
#[test]
fn a_constant_pointer_reads_its_own_buffer_or_is_refused() {
    let spilled = |pointer: &str, name: &str| {
        format!(
            "%slot = alloca ptr addrspace(4), addrspace(5)  store volatile ptr addrspace(4) {pointer}, ptr addrspace(5) %slot
             {name} = load volatile ptr addrspace(4), ptr addrspace(5) %slot "
        )
    };
    let (member, argument) = ("%p = extractvalue { ptr addrspace(4) } %a, 0", ", ptr addrspace(4) %a");
    let punned = |number: &str| {
        format!(
            "%s = alloca [2 x ptr addrspace(4)], addrspace(5)  store ptr addrspace(4) @table, ptr addrspace(5) %s
             %n = {number}  %second = getelementptr i32, ptr addrspace(5) %s, i32 1  store i32 %n, ptr addrspace(5) %second
             %e = getelementptr i32, ptr addrspace(5) %s, i32 %i  %p = load ptr addrspace(4), ptr addrspace(5) %e"
        )
    };
    let from_global = "%p = load ptr addrspace(4), ptr addrspace(1) %a";
    let copied = "%s = alloca [4 x ptr addrspace(4)], addrspace(5)
        call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) %s, ptr addrspace(1) %a, i32 16, i1 false)
        %e = getelementptr i32, ptr addrspace(5) %s, i32 %i  %p = load ptr addrspace(4), ptr addrspace(5) %e";
    let twice =
        "%q = load volatile ptr addrspace(4), ptr addrspace(4) @outer  %p = load ptr addrspace(4), ptr addrspace(4) %q";
    let linked = "@links = addrspace(4) constant ptr addrspace(4) @table";
    let either = "%p = select i1 %c, ptr addrspace(4) %q, ptr addrspace(4) @table";
    let phi = "br label %x  x: br i1 %c, label %y, label %z  y: br label %z
               z: %p = phi ptr addrspace(4) [%q, %x], [@table, %y]";
    for (parameters, body, globals, buffer) in [
        (", { ptr addrspace(4) } %a", member.into(), "", Some("1")),
        (", { ptr addrspace(4) } %a", member.into(), linked, None),
        (
            ", ptr addrspace(4) byref(ptr addrspace(4)) %a",
            "%p = load ptr addrspace(4), ptr addrspace(4) %a".into(),
            "",
            Some("1"),
        ),
        ("", "%p = inttoptr i32 %i to ptr addrspace(4)".into(), "", Some("1")),
        (argument, "%p = load volatile ptr addrspace(4), ptr addrspace(4) @links".into(), linked, Some("2")),
        ("", "%p = inttoptr i32 %i to ptr addrspace(4)".into(), linked, None),
        (", ptr addrspace(1) %a", from_global.into(), "", Some("1")),
        (", ptr addrspace(1) %a", from_global.into(), linked, None),
        (", ptr addrspace(1) %a", copied.into(), linked, None),
        (argument, "%p = load ptr addrspace(4), ptr addrspace(4) %a".into(), linked, None),
        (
            argument,
            twice.into(),
            &format!("{linked} @outer = addrspace(4) constant ptr addrspace(4) @links"),
            Some("2"),
        ),
        (", ptr addrspace(1) %a", punned("load i32, ptr addrspace(1) %a"), "", None),
        ("", punned("add i32 %i, 4"), "", None),
        ("", punned("load i32, ptr addrspace(4) @links"), linked, Some("2")),
        (argument, spilled("%a", "%p"), "", Some("1")),
        (argument, spilled("@table", "%p"), "", Some("2")),
        (argument, spilled("@table", "%q") + either, "", Some("2")),
        (argument, spilled("%a", "%q") + either, "", None),
        (argument, spilled("%a", "%q") + phi, "", None),
        ("", either.replace("%q", "null"), "", Some("2")),
    ] {
        let body = format!(
            "%at = getelementptr i8, ptr addrspace(4) @table, i32 %i  %byte = load i8, ptr addrspace(4) %at
             store i8 %byte, ptr addrspace(3) null  {body}
             %short = load i16, ptr addrspace(4) %p  store i16 %short, ptr addrspace(1) %out"
        );
        let text =
            kernel(&format!(", i32 %i, i1 %c{parameters}"), &body) + "@table = addrspace(4) constant i32 7\n" + globals;
        match build("cypress", Format::Assembly, &text).map(|code| String::from_utf8(code).unwrap()) {
            Ok(code) => {
                let read = |fetch| code.lines().find(|line| line.contains(fetch))?.rsplit(' ').next();
                assert_eq!((read("VTX_READ_1x8"), read("VTX_READ_1x16")), (Some("2"), buffer), "{text}\n{code}");
            }
            Err(error) => {
                assert!(buffer.is_none() && error.to_string().contains("different buffers"), "{text}\n{error}")
            }
        }
    }
}
