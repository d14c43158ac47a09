// What a kernel starts with: its ids in registers, and the sizes and arguments in the input buffer.

// Four times the register, plus the channel.
def entry_value : Own<(ins Number:$a)>;
def MOV_ENTRY : MoveOf<Number, "entry[$a]">;
def : Pat<(entry_value imm:$a), (MOV_ENTRY $a)>;

// A word of the constant cache, by its index. A clause's two locks reach the first 1,024 bytes.
def input_word : Own<(ins Number:$a)>;
def MOV_INPUT : MoveOf<Number, "input[$a]">;
def : Pat<(input_word imm:$a), (MOV_INPUT $a)>;

foreach axis = [0, 1, 2] in {
  defvar letter = !substr("xyz", axis, 1);
  foreach name = ["r600.read.tidig.", "amdgcn.workitem.id."] in
    def : Expand<(Intrinsic<name # letter, (outs i32:$d), (ins)>), (entry_value axis)>;
  foreach name = ["r600.read.tgid.", "amdgcn.workgroup.id."] in
    def : Expand<(Intrinsic<name # letter, (outs i32:$d), (ins)>), (entry_value !add(axis, 4))>;
  foreach row = [0, 1, 2] in
    def : Expand<(Intrinsic<"r600.read." # ["ngroups.", "global.size.", "local.size."][row] # letter, (outs i32:$d),
                            (ins)>),
                 (input_word !add(!mul(row, 3), axis))>;
}

// A constant pointer may point into three buffers. These two mark the addresses that are not in `.text`.
def in_global : Own<(ins i32:$a)>;
def in_input : Own<(ins i32:$a)>;
def MOV_IN_GLOBAL : MoveOf<Word, "$a">;
def MOV_IN_INPUT : MoveOf<Word, "$a">;
def : Pat<(in_global $a), (MOV_IN_GLOBAL $a)>;
def : Pat<(in_input $a), (MOV_IN_INPUT $a)>;
def : Rewrite<(add (in_input imm:$a), imm:$offset), (in_input (add $a, $offset))>;

// Extracting a narrow value takes one slot, where a fetch would take a clause.
multiclass CachedLoad<dag address, int number> {
  defvar fits = (and In<number>.Holds, (setult $a, 1024), (seteq count, 1));
  defvar word = (input_word (word_index $a));
  foreach type = [i32, f32] in
    def : Rewrite<(type (load address)), (bitcast word)>, When<(and fits, (seteq bytes, 4))>;
  def : Rewrite<(i32 (load address)), (and (srl word, (shl (and $a, 3), 3)), value_mask)>,
        When<(and fits, (setult bytes, 4))>;
}
defm : CachedLoad<(i32 imm:$a), Input>;
defm : CachedLoad<(in_input imm:$a), Constant>;
