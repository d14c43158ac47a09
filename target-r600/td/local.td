// Local memory. An operation that gives a value leaves it in a queue, from which a move takes it.

class Lds<int operation, dag operands, string sources> : Inst<(outs), operands, NAME # " " # sources>, Alu<slot_x> {
  let Shortened = ["a", "b", "c"];
  let Inst{11...0} = a{11...0};
  let Inst{49...45} = 0x11;
  let Inst{58...53} = operation;
}
class Lds1<int operation> : Lds<operation, (ins Word:$a), "[$a]">;
class Lds2<int operation> : Lds<operation, (ins Word:$a, Word:$b), "[$a], $b"> { let Inst{24...13} = b{11...0}; }
class Lds3<int operation> : Lds<operation, (ins Word:$a, Word:$b, Word:$c), "[$a], $b, $c"> {
  let Inst{24...13} = b{11...0};
  let Inst{43...32} = c{11...0};
}

def MOV_FROM_QUEUE : Move<(outs Channel:$d), (ins Number:$a), vector_slot>, Takes<as_selector>, Plays<pops_queue>;
// Selector 221 reads queue A and pops it.
defvar Pop = (MOV_FROM_QUEUE 221);

def LDS_READ_RET : Lds1<0x32>, Opens, Reads<local_memory>;
def LDS_UBYTE_READ_RET : Lds1<0x37>, Opens, Reads<local_memory>;
def LDS_USHORT_READ_RET : Lds1<0x39>, Opens, Reads<local_memory>;
def LDS_WRITE : Lds2<0x0d>, Changes<local_memory>;
def LDS_BYTE_WRITE : Lds2<0x12>, Changes<local_memory>;
def LDS_SHORT_WRITE : Lds2<0x13>, Changes<local_memory>;

multiclass LocalAccess<int size, Inst read, Inst write> {
  defvar fits = Plain<Local, size>.Holds;
  def : Pat<(load i32:$address), (seq (read $address), Pop)>, When<fits>;
  def : Pat<(load i32:$address), (seq (FENCE), (read $address), Pop)>, When<(and fits, (or volatile, order))> {
    let Priority = 1;
  }
  def : Pat<(store i32:$address, $x), (write $address, $x)>, When<fits>;
}
defm : LocalAccess<1, LDS_UBYTE_READ_RET, LDS_BYTE_WRITE>;
defm : LocalAccess<2, LDS_USHORT_READ_RET, LDS_SHORT_WRITE>;
defm : LocalAccess<4, LDS_READ_RET, LDS_WRITE>;

foreach update = Updates in {
  defvar name = "LDS_" # update.Name # "_RET";
  def name : Lds2<update.LdsOperation>, Opens, Changes<shared_memories>;
  def : Pat<(i32 (update.Op i32:$address, $x)), (seq (!cast<Inst>(name) $address, $x), Pop)>, When<In<Local>.Holds>;
}
def LDS_CMP_XCHG_RET : Lds3<0x30>, Opens, Changes<shared_memories>;
def : Pat<(i32 (cmpxchg i32:$address, $expected, $new)), (seq (LDS_CMP_XCHG_RET $address, $expected, $new), Pop)>,
      When<In<Local>.Holds>;

def GROUP_BARRIER : Inst<(outs), (ins), "GROUP_BARRIER">, Op0<0x54, slot_x>, Changes<shared_memories>,
                    Plays<synchronises>;
foreach name = ["r600.group.barrier", "amdgcn.s.barrier"] in
  def : Pat<(Intrinsic<name, (outs), (ins), convergent>), (GROUP_BARRIER)>;
