// Private memory is a run of registers, indexed through AR.
//
// AR cannot choose a channel. So word n is T[n].w, or where that is too little, channel n % 4 of T[2 + n / 4].

def MOVA_INT : Inst<(outs), (ins Word:$a), "MOVA_INT AR, $a">, WithA<0xcc, slot_x>, Opens, Plays<sets_index>;

// The immediate is four times the register, plus the channel.
class ReadCell : Move<(outs Channel:$d), (ins Number:$a), vector_slot>, Reads<private_memory>;
class WriteCell : Move<(outs), (ins Number:$d, Word:$a), vector_slot>, Changes<private_memory>;
def MOV_FROM_CELL : ReadCell, Takes<as_cell>;
def MOV_TO_CELL : WriteCell, Gives<as_cell>;
def MOV_FROM_INDEXED : ReadCell, Takes<as_indexed>;
def MOV_TO_INDEXED : WriteCell, Gives<as_indexed>;

def read_cell : Own<(ins i32:$register, Number:$channel), reads>;
def write_cell : Intrinsic<"", (outs), (ins i32:$register, Number:$channel, i32:$x), writes>;

def Lane : Imm<i32, (setult $imm, 4)>;
defvar Cell = (constant (add (mul $register, 4), $channel));
class IfRegister : When<(setult $register, Registers)>;
def : Pat<(read_cell imm:$register, Lane:$channel), (MOV_FROM_CELL Cell)>, IfRegister;
def : Pat<(read_cell $index, Lane:$channel), (seq (MOVA_INT $index), (MOV_FROM_INDEXED $channel))>;
def : Pat<(read_cell (add $index, imm:$register), Lane:$channel), (seq (MOVA_INT $index), (MOV_FROM_INDEXED Cell))>,
      IfRegister;
def : Pat<(write_cell imm:$register, Lane:$channel, $x), (MOV_TO_CELL Cell, $x)>, IfRegister;
def : Pat<(write_cell $index, Lane:$channel, $x), (seq (MOVA_INT $index), (MOV_TO_INDEXED $channel, $x))>;
def : Pat<(write_cell (add $index, imm:$register), Lane:$channel, $x),
          (seq (MOVA_INT $index), (MOV_TO_INDEXED Cell, $x))>,
      IfRegister;

// The word that holds a byte. The address is small, but a shift or a sum that makes it may have wrapped.
def word_of : Own<(ins i32:$address)>;
def : Expand<(word_of $address), (sra $address, 2)>;
def : Expand<(word_of (shl $x, imm:$n):$scaled), (shl $x, (add $n, -2))>, When<(and (setuge $n, 2), (nsw $scaled))>;
def : Expand<(word_of (add $x, imm:$c)), (add (word_of $x), (sra $c, 2))>,
      When<(and (not (and $c, 3)), (setult (add (signed $c), 0x40000000), 0x80000000))>;

def read_word : Own<(ins i32:$word), reads>;
def write_word : Intrinsic<"", (outs), (ins i32:$word, i32:$x), writes>;
def : Expand<(read_word $word), (read_cell $word, 3)>;
def : Expand<(write_word $word, $x), (write_cell $word, 3, $x)>;

def row_of : Fragment<(ins $word), (add (srl $word, 2), 2)>;
def is_in : Fragment<(ins $word, $channel), (seteq (and $word, 3), $channel)>;
def read_either : Fragment<(ins $word, $channel, $other),
                           (select (is_in $word, $channel), (read_cell (row_of $word), $channel), $other)>;
def write_if_in : Fragment<(ins $word, $channel, $x),
                           (write_cell (row_of $word), $channel,
                                       (select (is_in $word, $channel), $x, (read_cell (row_of $word), $channel)))>;
class Packed<dag source, dag result> : Expand<source, result>, Requires<[HasPackedPrivate]>;
def : Packed<(read_word $word),
             (read_either $word, 0, (read_either $word, 1, (read_either $word, 2, (read_cell (row_of $word), 3))))>;
def : Packed<(write_word $word, $x),
             (seq (write_if_in $word, 0, $x), (write_if_in $word, 1, $x), (write_if_in $word, 2, $x),
                  (write_if_in $word, 3, $x))>;
def : Packed<(write_word imm:$word, $x), (write_cell (row_of $word), (and $word, 3), $x)>;

class IfPrivate<dag size> : When<(and In<Private>.Holds, size)>;
foreach type = [i32, f32] in {
  def : Expand<(type (load $address)), (bitcast (read_word (word_of $address)))>, IfPrivate<(seteq bytes, 4)>;
  def : Expand<(store $address, type:$x), (write_word (word_of $address), (bitcast $x))>, IfPrivate<(seteq bytes, 4)>;
}
def : Expand<(i32 (load $address)), (and (srl (read_word (word_of $address)), (first_bit $address)), value_mask)>,
      IfPrivate<(setult bytes, 4)>;
def : Expand<(store $address, i32:$x),
             (seq (word_of $address):$word, (read_word $word):$old,
                  (write_word $word,
                              (blend (shl value_mask, (first_bit $address)), (shl $x, (first_bit $address)), $old)))>,
      IfPrivate<(setult bytes, 4)>;
