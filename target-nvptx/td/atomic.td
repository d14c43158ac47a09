// Atomic updates and fences.

def AtomSpace : Modifier<SharedSpaces>;
def AtomOrder : Modifier<[Ordered<Monotonic, ".relaxed">, Ordered<Acquire, ".acquire">, Ordered<Release, ".release">,
                          Ordered<AcqRel, ".acq_rel">, Case<(seteq order, Monotonic), "">]>;
def AtomScope : Modifier<[Case<(not Sm<60>), "">] # Scopes>;

defvar Atom = "atom${AtomOrder}${AtomScope}${AtomSpace}.";
class Update<string operation, Node op, ValueType type, Operand source = RegOrImm<type>>
    : Inst<(outs type:$d), (ins Address:$address, source:$a), !strconcat(Atom, operation, " $d, [$address], $a;"),
           (op $address, $a)>;

multiclass IntUpdate<string operation, Node op, list<Feature> wide = [Sm<32>]> {
  def _i32 : Update<operation # "32", op, i32>;
  def _i64 : Update<operation # "64", op, i64>, Requires<wide>;
}
defm ATOM_ADD : IntUpdate<"add.u", atomic_add, []>;
defm ATOM_EXCH : IntUpdate<"exch.b", atomic_xchg, []>;
defm ATOM_AND : IntUpdate<"and.b", atomic_and>;
defm ATOM_OR : IntUpdate<"or.b", atomic_or>;
defm ATOM_XOR : IntUpdate<"xor.b", atomic_xor>;
defm ATOM_MIN_S : IntUpdate<"min.s", atomic_smin>;
defm ATOM_MIN_U : IntUpdate<"min.u", atomic_umin>;
defm ATOM_MAX_S : IntUpdate<"max.s", atomic_smax>;
defm ATOM_MAX_U : IntUpdate<"max.u", atomic_umax>;
def ATOM_INC : Update<"inc.u32", atomic_uinc_wrap, i32>;
def ATOM_DEC : Update<"dec.u32", atomic_udec_wrap, i32>;

def ATOM_ADD_f32 : Update<"add.f32", atomic_fadd, f32>;
def ATOM_ADD_f64 : Update<"add.f64", atomic_fadd, f64>, Requires<[Sm<60>]>;
def ATOM_ADD_f16 : Update<"add.noftz.f16", atomic_fadd, f16, f16>, Since<70, 63>;
def ATOM_ADD_f16x2 : Update<"add.noftz.f16x2", atomic_fadd, v2f16, v2f16>, Since<60, 62>;
def ATOM_ADD_bf16 : Update<"add.noftz.bf16", atomic_fadd, bf16, bf16>, Since<90, 78>;
def ATOM_ADD_bf16x2 : Update<"add.noftz.bf16x2", atomic_fadd, v2bf16, v2bf16>, Since<90, 78>;

foreach type = Integers in
  def ATOM_CAS_#type
      : Inst<(outs type:$d), (ins Address:$address, RegOrImm<type>:$old, RegOrImm<type>:$new),
             !strconcat(Atom, "cas.b" # type.Bits, " $d, [$address], $old, $new;"), (cmpxchg $address, $old, $new)>,
        Requires<!if(!eq(type, i16), [Sm<70>, Ptx<63>], [])>;

class IfWideAtomics : When<(or (setne scope, system), Ptx<84>)>, Since<90, 83>;
def ATOM_EXCH_b128 : Update<"exch.b128", atomic_xchg, b128, b128>, IfWideAtomics;
def ATOM_CAS_b128 : Inst<(outs b128:$d), (ins Address:$address, b128:$old, b128:$new),
                         !strconcat(Atom, "cas.b128 $d, [$address], $old, $new;"), (cmpxchg $address, $old, $new)>,
                    IfWideAtomics;
def : Expand<(i128 (atomic_xchg $address, $x)), (bitcast (b128 (atomic_xchg $address, (bitcast $x))))>, IfWideAtomics;
def : Expand<(i128 (cmpxchg $address, $old, $new)),
             (bitcast (b128 (cmpxchg $address, (bitcast $old), (bitcast $new))))>;

class OneWay<int wanted, string spelling> : Case<(and (seteq order, wanted), Sm<90>, Ptx<86>), spelling>;
def FenceOrder : Modifier<[Case<(seteq order, SeqCst), ".sc">, OneWay<Acquire, ".acquire">, OneWay<Release, ".release">,
                           Otherwise<".acq_rel">]>;
def FenceScope : Modifier<Scopes>;
def Level : Modifier<[Case<IsWithinBlock, ".cta">, Case<(setne scope, system), ".gl">, Otherwise<".sys">]>;
def FENCE : Inst<(outs), (ins), "fence${FenceOrder}${FenceScope};", (fence)>, Requires<[HasOrdering]>;
def MEMBAR : Inst<(outs), (ins), "membar${Level};", (fence)>;
