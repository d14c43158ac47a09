// Compares, selects, and the tests that steer control flow.

class Relation;
foreach name = ["e_int", "ne_int", "gt_int", "ge_int", "gt_uint", "ge_uint", "e_float", "ne_float", "gt_float",
                "ge_float"] in
  def name : Relation;

// A branch on a compare becomes the test of the same relation. With the operands swapped, `Opposite` is its negation.
class Compare<int code, Node op, Relation relation, Relation opposite = ?> : Op2<code>, Means<(sext (op $a, $b))> {
  Relation Computes = relation;
  Relation Opposite = opposite;
}
// Lanes that fail go inactive when the clause ends.
class Test<int code, Relation relation> : Inst<(outs), (ins Word:$a, Word:$b), NAME # " exec, $a, $b">,
                                          WithAB<code, any_slot> {
  Relation Decides = relation;
  let Inst{35...34} = 0b11;
}
foreach field_name = ["Computes", "Opposite", "Decides"] in
  def : Lookup<field_name>;
def Compares : FamilyBy<"Computes">;
def Tests : FamilyBy<"Decides">;

def SETE_DX10 : Compare<0x0c, fsetoeq, e_float, ne_float>, OnFloats;
def SETGT_DX10 : Compare<0x0d, fsetogt, gt_float>, OnFloats;
def SETGE_DX10 : Compare<0x0e, fsetoge, ge_float>, OnFloats;
def SETNE_DX10 : Compare<0x0f, fsetune, ne_float, e_float>, OnFloats;
def SETE_INT : Compare<0x3a, seteq, e_int, ne_int>;
def SETGT_INT : Compare<0x3b, setsgt, gt_int, ge_int>;
def SETGE_INT : Compare<0x3c, setsge, ge_int, gt_int>;
def SETNE_INT : Compare<0x3d, setne, ne_int, e_int>;
def SETGT_UINT : Compare<0x3e, setugt, gt_uint, ge_uint>;
def SETGE_UINT : Compare<0x3f, setuge, ge_uint, gt_uint>;

def PRED_SETGT_UINT : Test<0x1e, gt_uint>;
def PRED_SETGE_UINT : Test<0x1f, ge_uint>;
def PRED_SETE : Test<0x20, e_float>, OnFloats;
def PRED_SETGT : Test<0x21, gt_float>, OnFloats;
def PRED_SETGE : Test<0x22, ge_float>, OnFloats;
def PRED_SETNE : Test<0x23, ne_float>, OnFloats;
def PRED_SETE_INT : Test<0x42, e_int>;
def PRED_SETGT_INT : Test<0x43, gt_int>;
def PRED_SETGE_INT : Test<0x44, ge_int>;
def PRED_SETNE_INT : Test<0x45, ne_int>;

class Choose<int code, Node op, dag zero> : Op3<code>, Means<(select (op $a, zero), $b, $c)>;
def CNDE : Choose<0x19, fsetoeq, (fp "0")>, OnFloats;
def CNDGT : Choose<0x1a, fsetogt, (fp "0")>, OnFloats;
def CNDGE : Choose<0x1b, fsetoge, (fp "0")>, OnFloats;
def CNDE_INT : Choose<0x1c, seteq, (value 0)>;
def CNDGT_INT : Choose<0x1d, setsgt, (value 0)>;
def CNDGE_INT : Choose<0x1e, setsge, (value 0)>;

def : Binary<i32, seteq, SETE_INT>;
def : Binary<i32, setne, SETNE_INT>;
def : Binary<f32, fsetoeq, SETE_DX10>;
def : Binary<f32, fsetune, SETNE_DX10>;

multiclass Ordering<ValueType type, Node greater, Node less, Inst inst> {
  def : Binary<type, greater, inst>;
  def : Pat<(less type:$a, $b), (inst $b, $a)>;
}
defm : Ordering<i32, setsgt, setslt, SETGT_INT>;
defm : Ordering<i32, setsge, setsle, SETGE_INT>;
defm : Ordering<i32, setugt, setult, SETGT_UINT>;
defm : Ordering<i32, setuge, setule, SETGE_UINT>;
defm : Ordering<f32, fsetogt, fsetolt, SETGT_DX10>;
defm : Ordering<f32, fsetoge, fsetole, SETGE_DX10>;

// A compare that holds where `opposite` does not.
multiclass Negated<Node op, dag opposite> {
  def : Pat<(op f32:$a, $b), (NOT_INT opposite)>;
  def : Pat<(select (op f32:$a, $b), $x, $y), (CNDE_INT opposite, $x, $y)>;
}
defm : Negated<fsetule, (SETGT_DX10 $a, $b)>;
defm : Negated<fsetult, (SETGE_DX10 $a, $b)>;
defm : Negated<fsetuge, (SETGT_DX10 $b, $a)>;
defm : Negated<fsetugt, (SETGE_DX10 $b, $a)>;
defvar IsLessOrGreater = (OR_INT (SETGT_DX10 $a, $b), (SETGT_DX10 $b, $a));
defm : Negated<fsetueq, IsLessOrGreater>;
def : Pat<(fsetone f32:$a, $b), IsLessOrGreater>;
def : Pat<(fsetord f32:$a, $b), (AND_INT (SETE_DX10 $a, $a), (SETE_DX10 $b, $b))>;
def : Pat<(fsetuno f32:$a, $b), (OR_INT (SETNE_DX10 $a, $a), (SETNE_DX10 $b, $b))>;
def : Rewrite<(fsetord f32:$a, (fp "0")), (fsetoeq $a, $a)>;
def : Rewrite<(fsetuno f32:$a, (fp "0")), (fsetune $a, $a)>;

def : Pat<(select $c, $x, $y), (CNDE_INT $c, $y, $x)>;
def : Pat<(select (seteq i32:$a, 0), $x, $y), (CNDE_INT $a, $x, $y)>;
def : Pat<(select (setne i32:$a, 0), $x, $y), (CNDE_INT $a, $y, $x)>;
def : Pat<(select (setsgt i32:$a, 0), $x, $y), (CNDGT_INT $a, $x, $y)>;
def : Pat<(select (setsgt i32:$a, -1), $x, $y), (CNDGE_INT $a, $x, $y)>;
def : Pat<(select (setslt i32:$a, 0), $x, $y), (CNDGE_INT $a, $y, $x)>;
def : Pat<(f32 (select (fsetoeq f32:$a, (fp "0")), $x, $y)), (CNDE $a, $x, $y)>;
def : Pat<(f32 (select (fsetogt f32:$a, (fp "0")), $x, $y)), (CNDGT $a, $x, $y)>;
def : Pat<(f32 (select (fsetoge f32:$a, (fp "0")), $x, $y)), (CNDGE $a, $x, $y)>;
def : Pat<(f32 (select (fsetolt f32:$a, (fp "0")), $x, $y)), (CNDGT (MOV_NEGATED $a), $x, $y)>;

def : Pat<(i32 (sext i1:$p)), (MOV $p)>;
def : Pat<(i32 (zext i1:$p)), (AND_INT $p, 1)>;
def : Pat<(i1 (trunc i32:$a)), (BFE_INT $a, 0, 1)>;
def : Pat<(add i32:$a, (zext i1:$p)), (SUB_INT $a, $p)>;
def : Pat<(sub i32:$a, (zext i1:$p)), (ADD_INT $a, $p)>;
def : Pat<(add i32:$a, (zext (setult (add i32:$b, $c), $b))), (ADD_INT $a, (ADDC_UINT $b, $c))>;
