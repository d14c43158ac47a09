// Global and constant memory: fetches read them, and RAT instructions write.

class In<int number> { dag Holds = (seteq space, number); }
// A stronger order is made of fences.
class Plain<int number, int size, int values = 1> {
  dag Holds = (and In<number>.Holds, (seteq bytes, size), (seteq count, values), (setule order, Monotonic));
}

// Fetches.

defvar GlobalBuffer = 1;
// The target's Rust changes this one where the address turns out to be in another buffer.
defvar TextBuffer = 2;
defvar InputBuffer = 3;

class Fetch<int size, int values, int format>
    : Inst<(outs List<Reg<[i32, f32]>>:$d), (ins Word:$address, Number:$offset, Number:$buffer, Number:$is_volatile),
           "VTX_READ_" # values # "x" # !mul(size, 8) # " $d, [$address + $offset], buffer $buffer">,
      Reads<global_memory> {
  Unit Unit = fetcher;
  int FetchedBytes = !mul(size, values);
  let Unprinted = ["is_volatile"];
  let Unencoded = ["d", "is_volatile"];
  bits<10> address;
  bits<16> offset;
  bits<8> buffer;
  bits<7> data;
  bits<12> selects;
  bits<6> prefetch;
  bit mega_fetch;
  bits<128> Inst = 0;
  let Inst{6...5} = 2;
  let Inst{15...8} = buffer;
  let Inst{25...16} = address;
  let Inst{31...26} = prefetch;
  let Inst{38...32} = data;
  let Inst{52...41} = selects;
  let Inst{59...54} = format;
  let Inst{61...60} = 1;
  let Inst{79...64} = offset;
  let Inst{83} = mega_fetch;
}
def : Lookup<"FetchedBytes">;

foreach shape = [[1, 1, 0x01], [1, 2, 0x07], [1, 4, 0x1a], [2, 1, 0x05], [2, 2, 0x0f], [2, 4, 0x1f], [4, 1, 0x0d],
                 [4, 2, 0x1d], [4, 4, 0x22]] in {
  defvar name = "VTX_READ_" # shape[1] # "x" # !mul(shape[0], 8);
  def name : Fetch<shape[0], shape[1], shape[2]>;
  // Arguments are read one by one, since most come from the constant cache.
  foreach source = [[Global, GlobalBuffer], [Constant, TextBuffer], [Input, InputBuffer]] in
    if !or(!ne(source[0], Input), !eq(shape[1], 1)) then {
      defvar fits = Plain<source[0], shape[0], shape[1]>.Holds;
      defvar buffer = source[1];
      defvar is_volatile = (constant (or volatile, order));
      def : Pat<(load i32:$address), (!cast<Inst>(name) $address, 0, buffer, is_volatile)>, When<fits>;
      def : Pat<(load (add i32:$base, imm:$offset)), (!cast<Inst>(name) $base, $offset, buffer, is_volatile)>,
            When<(and fits, (setult $offset, 0x10000))>;
    }
}
def : Rewrite<(and (load $address):$x, 0xffff), (value $x)>, When<(setule (bytes $x), 2)>;

// Writes. The index counts words and is in channel x; the data is in these channels of one register.

class Rat<dag results, dag values, string asm, string channels, int operation, int mask, bit is_cached>
    : Inst<results, !con((ins Word:$index), values), !if(is_cached, "MEM_RAT ", "MEM_RAT_CACHELESS ") # asm>,
      Changes<global_memory> {
  Unit Unit = rat;
  string Channels = channels;
  let Unprinted = ["old"];
  let Unencoded = ["old", "x", "y", "z", "w"];
  bits<7> index;
  bits<7> data;
  bit end_of_program;
  bits<64> Inst = 0;
  let Inst{9...4} = operation;
  let Inst{14...13} = 1;
  let Inst{21...15} = data;
  let Inst{29...23} = index;
  let Inst{47...44} = mask;
  let Inst{53} = end_of_program;
  let Inst{61...54} = !if(is_cached, 0x56, 0x57);
  let Inst{63} = 1;
}
def : Lookup<"Channels">;

def word_index : Fragment<(ins $address), (srl (i32 $address), 2)>;
def low_bits : Fragment<(ins $n), (i32 (add (shl 1, $n), -1))>;

multiclass Stores<string name, int operation, Feature chips> {
  def _1 : Rat<(outs), (ins Word:$x), name # " [$index], $x", "x", operation, 0x1, 0>, Requires<[chips]>;
  def _2 : Rat<(outs), (ins Word:$x, Word:$y), name # " [$index], $x, $y", "xy", operation, 0x3, 0>, Requires<[chips]>;
  def _4 : Rat<(outs), (ins Word:$x, Word:$y, Word:$z, Word:$w), name # " [$index], $x, $y, $z, $w", "xyzw", operation,
               0xf, 0>,
           Requires<[chips]>;
  defvar one = !cast<Inst>(NAME # "_1");
  defvar two = !cast<Inst>(NAME # "_2");
  defvar four = !cast<Inst>(NAME # "_4");
  defvar index = (LSHR_INT $address, 2);
  def : Pat<(store i32:$address, $x), (one index, $x)>, When<Plain<Global, 4>.Holds>;
  def : Pat<(store i32:$address, $x, $y), (two index, $x, $y)>, When<Plain<Global, 4, 2>.Holds>;
  def : Pat<(store i32:$address, $x, $y, $z, $w), (four index, $x, $y, $z, $w)>, When<Plain<Global, 4, 4>.Holds>;

  // Narrow lanes that fill whole words.
  defvar xy = (BFI_INT 0xffff, $x, (LSHL_INT $y, 16));
  def : Pat<(store i32:$address, i32:$x, $y), (one index, xy)>, When<Plain<Global, 2, 2>.Holds>;
  def : Pat<(store i32:$address, i32:$x, $y, $z, $w), (two index, xy, (BFI_INT 0xffff, $z, (LSHL_INT $w, 16)))>,
        When<Plain<Global, 2, 4>.Holds>;
  def : Pat<(store i32:$address, i32:$x, $y, $z, $w),
            (one index,
                 (BFI_INT 0xffff, (BFI_INT 0xff, $x, (LSHL_INT $y, 8)),
                          (BFI_INT 0xffffff, (LSHL_INT $z, 16), (LSHL_INT $w, 24))))>,
        When<Plain<Global, 1, 4>.Holds>;
}
defm STORE_RAW : Stores<"STORE_RAW", 2, BeforeCayman>;
defm STORE_DWORD : Stores<"STORE_DWORD", 20, IsCayman>;

// A byte or a short replaces its part of a word in one atomic step.
def MSKOR : Rat<(outs), (ins Word:$x, Word:$w), "MSKOR [$index], $x, $w", "xw", 17, 0xf, 1>;
def store_masked : Intrinsic<"", (outs), (ins i32:$index, i32:$bits, i32:$mask), writes>;
def : Pat<(store_masked $index, $bits, $mask), (MSKOR $index, $bits, $mask)>;

// Where an access of less than a word starts in its word, and its bits there.
def first_bit : Fragment<(ins $address), (and (shl (i32 $address), 3), (constant (mul (setult align, 4), 31)))>;
def value_mask : Fragment<(ins), (low_bits (constant (mul bytes, 8)))>;
class IfNarrow<int number> : When<(and In<number>.Holds, (setult bytes, 4), (setule order, Monotonic))>;
def : Expand<(store $address, i32:$x),
             (store_masked (word_index $address), (shl (and $x, value_mask), (first_bit $address)),
                           (shl value_mask, (first_bit $address)))>,
      IfNarrow<Global>;

// Atomics. Nothing is bound that could take the old value, so the target's Rust refuses a use of it.

class RatAtomic<string asm, dag values, string channels, int operation>
    : Rat<(outs Channel:$old), values, asm, channels, operation, 0xf, 1> { let Touches = shared_memories; }
class Update<string name, Node op, int global, int local> {
  string Name = name;
  Node Op = op;
  int RatOperation = global;
  int LdsOperation = local;
}
defvar Updates = [Update<"ADD", atomic_add, 7, 0x20>, Update<"SUB", atomic_sub, 8, 0x21>,
                  Update<"MIN_INT", atomic_smin, 10, 0x25>, Update<"MIN_UINT", atomic_umin, 11, 0x27>,
                  Update<"MAX_INT", atomic_smax, 12, 0x26>, Update<"MAX_UINT", atomic_umax, 13, 0x28>,
                  Update<"AND", atomic_and, 14, 0x29>, Update<"OR", atomic_or, 15, 0x2a>,
                  Update<"XOR", atomic_xor, 16, 0x2b>, Update<"INC", atomic_uinc_wrap, 18, 0x23>,
                  Update<"DEC", atomic_udec_wrap, 19, 0x24>, Update<"XCHG", atomic_xchg, 34, 0x2d>];
foreach update = Updates in {
  def RAT_#update.Name : RatAtomic<update.Name # " [$index], $x", (ins Word:$x), "x", update.RatOperation>;
  def : Pat<(i32 (update.Op i32:$address, $x)), (!cast<Inst>("RAT_" # update.Name) (LSHR_INT $address, 2), $x)>,
        When<In<Global>.Holds>;
}
multiclass RatExchange<string channels, Feature chips> {
  def "" : RatAtomic<"CMPXCHG [$index], $x, $y", (ins Word:$x, Word:$y), channels, 4>, Requires<[chips]>;
  def : Pat<(i32 (cmpxchg i32:$address, $expected, $new)), (!cast<Inst>(NAME) (LSHR_INT $address, 2), $new, $expected)>,
        When<In<Global>.Holds>;
}
defm RAT_CMPXCHG : RatExchange<"xw", BeforeCayman>;
defm RAT_CMPXCHG_CAYMAN : RatExchange<"xz", IsCayman>;

// The hardware keeps a wavefront's accesses in order, so a fence only has to stop the scheduler.
def FENCE : Inst<(outs), (ins), "NOP", (fence)>, Op0<0x1a, any_slot>, Changes<shared_memories>;

// What there is no way to reach.

defvar NoFlatSpace = (refuse "there are no flat pointers on this target; give the pointer an address space");
foreach type = [i32, f32] in {
  def : Expand<(type (load $address)), NoFlatSpace>, When<In<Flat>.Holds>;
  def : Expand<(store $address, type:$x), NoFlatSpace>, When<In<Flat>.Holds>;
}
foreach op = [to_generic, from_generic] in
  def : Expand<(i32 (op $address)), NoFlatSpace>;
def : Expand<(i32 (dynamic_alloca $size)),
             (refuse "a dynamic `alloca` is not supported, since private memory is held in registers")>;
def : Lacks<[stacksave, stackrestore], [], "private memory is held in registers, so the stack has a fixed size">;

// Graphics.

defvar NoGraphics = (refuse "constant buffers other than the kernel's input are for graphics, which is not supported");
foreach type = [i32, f32] in
  def : Expand<(type (load $address)), NoGraphics>, When<(setugt space, Input)>;
