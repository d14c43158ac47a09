// One family of loads and one of stores, for every space, order and number of values.

defvar Generic = 0;
defvar Global = 1;
defvar Shared = 3;
defvar Constant = 4;
defvar Local = 5;
defvar SharedCluster = 7;
defvar Param = 101;

def Offset : Imm<?, (setult (add (signed $imm), 0x80000000), 0x100000000)>;

def avar : AddressMode<(ins symbol:$name), "$name", [(value $name)]>;
def asi : AddressMode<(ins symbol:$name, Offset:$offset), "$name+$offset", [(add $name, $offset)]>;
def ari : AddressMode<(ins AddressReg:$base, Offset:$offset), "$base+$offset", [(add $base, $offset)]>;
def areg : AddressMode<(ins AddressReg:$base), "$base", [(value $base)]>;
defvar AddressModes = [avar, asi, ari, areg];
def Address : BestOf<AddressModes>;

class In<int number> { dag Holds = (seteq space, number); }
// Those that several threads can write.
defvar CommonSpaces = [Case<In<Generic>.Holds, "">, Case<In<Global>.Holds, ".global">,
                       Case<In<Shared>.Holds, ".shared">,
                       Case<(and In<SharedCluster>.Holds, HasClusters), ".shared::cluster">];
def Space : Modifier<CommonSpaces #
                       [Case<In<Constant>.Holds, ".const">, Case<In<Local>.Holds, ".local">,
                        Case<In<Param>.Holds, ".param">]>;

// No other thread can write these spaces, so they take neither `.volatile` nor an order.
defvar IsPrivate = (or In<Constant>.Holds, In<Local>.Holds, In<Param>.Holds);
defvar IsAtomic = (setne order, NotAtomic);
class Ordered<int wanted, string spelling> : Case<(and (seteq order, wanted), HasOrdering), spelling>;

// ptxas may merge relaxed accesses, so one that is also volatile says that instead. Its scope is the system.
defvar IsVolatileRelaxed = (and volatile, (seteq order, Monotonic));

// An order that has no case here is made of fences and a weaker one.
def Semantics
    : Modifier<[Case<(or IsPrivate, (not (or IsAtomic, volatile))), "">,
                Case<(and IsVolatileRelaxed, In<Global>.Holds, Sm<70>, Ptx<82>), ".mmio.relaxed.sys">,
                Case<IsVolatileRelaxed, ".volatile">, Ordered<Monotonic, ".relaxed">, Ordered<Acquire, ".acquire">,
                Ordered<Release, ".release">, Case<(setule order, Monotonic), ".volatile">]>;

// A scope that the chip lacks is widened.
defvar IsWithinBlock = (or (seteq scope, block), (seteq scope, single_thread));
defvar Scopes = [Case<IsWithinBlock, ".cta">, Case<(and (seteq scope, cluster), HasClusters), ".cluster">,
                 Case<(setne scope, system), ".gpu">, Otherwise<".sys">];
def AccessScope : Modifier<[Case<(or IsPrivate, IsVolatileRelaxed, (not (and IsAtomic, HasOrdering))), "">] # Scopes>;

def Cache
    : Modifier<[Case<(and invariant, In<Global>.Holds, (not (or IsAtomic, volatile)), Sm<32>), ".nc">, Otherwise<"">]>;
defvar Takes256Bits = (and In<Global>.Holds, Sm<100>, Ptx<88>);
def Vector : Modifier<[Case<(seteq count, 1), "">, Case<(seteq count, 2), ".v2">,
                       Case<(and (seteq count, 4), (or (setule bytes, 4), Takes256Bits)), ".v4">,
                       Case<(and (seteq count, 8), (seteq bytes, 4), Takes256Bits), ".v8">]>;

// A type in memory, and the registers that hold it.
class Stored<ValueType type, string suffix, list<ValueType> held> {
  ValueType Type = type;
  string Suffix = suffix;
  Operand Reg = Reg<held>;
  dag HasSize = (seteq bytes, !div(type.Bits, 8));
}

def Ld : Family;
def St : Family;
foreach stored = [Stored<i8, "b8", [i16]>, Stored<i16, "b16", [i16, f16, bf16]>,
                  Stored<i32, "b32", [i32, v2f16, v2bf16, v2i16]>, Stored<i64, "b64", [i64]>, Stored<f32, "f32", [f32]>,
                  Stored<f64, "f64", [f64]>] in
  foreach mode = AddressModes in {
    def LD_#stored.Type#_#mode
        : Inst<(outs List<stored.Reg>:$d), (ins mode:$address),
               "ld${Semantics}${AccessScope}${Space}${Cache}${Vector}." # stored.Suffix # " $d, [$address];",
               (load $address)>,
          When<stored.HasSize>, Member<Ld, [stored.Type, mode]>;
    def ST_#stored.Type#_#mode
        : Inst<(outs), (ins mode:$address, List<RegOrImm<stored.Reg>>:$values),
               "st${Semantics}${AccessScope}${Space}${Vector}." # stored.Suffix # " [$address], $values;",
               (store $address, $values)>,
          When<(and stored.HasSize, (not In<Constant>.Holds))>, Member<St, [stored.Type, mode]>;
  }

// 128 bits move as one only where they are atomic.
class IfWideScope : When<(or (and (setne scope, system), (not volatile)), Ptx<84>)>, Requires<[HasWideRegisters]>;
defvar WideAccess = "${Semantics}${AccessScope}${Space}.b128 ";
def LD_b128
    : Inst<(outs b128:$d), (ins Address:$address), !strconcat("ld", WideAccess, "$d, [$address];"), (load $address)>,
      IfWideScope;
def ST_b128 : Inst<(outs), (ins Address:$address, b128:$a), !strconcat("st", WideAccess, "[$address], $a;"),
                   (store $address, $a)>,
              IfWideScope;
def : Expand<(i128 (load $address)), (bitcast (b128 (load $address)))>;
def : Expand<(store $address, i128:$x), (store $address, (b128 (bitcast $x)))>;

// Generic addresses.

def HasGenericParameters : Feature<(and Sm<70>, Ptx<77>), "sm_70 and PTX 7.7">;
class IfConvertible : When<(or (not In<Param>.Holds), HasGenericParameters)>;
def CVTA : Unary<"cvta${Space}.u64", to_generic, i64>, IfConvertible;
def CVTA_TO : Unary<"cvta.to${Space}.u64", from_generic, i64>, IfConvertible;
def : Expand<(to_generic i32:$x), (to_generic (i64 (zext $x)))>;
def : Expand<(i32 (from_generic $x)), (trunc (i64 (from_generic $x)))>;
def : Rewrite<(from_generic (to_generic $x)),
              (refuse "this address is not in the parameter space; a `byval` that is written or escapes is a copy")>,
      When<In<Param>.Holds>;

// The stack.

foreach type = [i32, i64] in {
  def ALLOCA_#type : Inst<(outs type:$d), (ins RegOrImm<type>:$size, Imm<i32>:$align),
                          "alloca.u" # type.Bits # " $d, $size, $align;">,
                     Since<52, 73>;
  def : Pat<(dynamic_alloca $size), (!cast<Inst>("ALLOCA_" # type) $size, (constant align))>;
  def STACKSAVE_#type : Inst<(outs type:$d), (ins), "stacksave.u" # type.Bits # " $d;", (stacksave)>, Since<52, 73>;
  def STACKRESTORE_#type : Inst<(outs), (ins type:$a), "stackrestore.u" # type.Bits # " $a;", (stackrestore $a)>,
                           Since<52, 73>;
}

def : Lacks<[dynamic_alloca, stacksave, stackrestore], [], "older versions of PTX have only a stack of fixed size">;
