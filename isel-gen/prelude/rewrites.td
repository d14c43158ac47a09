// Simplifications, tried on every node as it is built. The constant of a commutative node is already on the right.

foreach op = [add, or, xor, shl, srl, sra] in
  def : Rewrite<(op $x, 0), (value $x)>;
foreach op = [mul, udiv, sdiv] in
  def : Rewrite<(op $x, 1), (value $x)> { let Priority = 1; }
foreach op = [and, mul] in
  def : Rewrite<(op $x, 0), (value 0)>;
foreach op = [shl, srl, sra] in
  def : Rewrite<(op 0, $n), (value 0)>;
def : Rewrite<(and $x, -1), (value $x)>;
def : Rewrite<(or $x, -1), (value -1)>;

def : Rewrite<(sub $x, imm:$c), (add $x, (neg $c))>;
foreach op = [add, and, xor] in
  def : Rewrite<(op (op $x, imm:$a), imm:$b), (op $x, (op $a, $b))>;

class IfPowerOfTwo : When<(seteq (ctpop $c), 1)>;
def : Rewrite<(mul $x, imm:$c), (shl $x, (constant (cttz $c)))>, IfPowerOfTwo;
def : Rewrite<(udiv $x, imm:$c), (srl $x, (constant (cttz $c)))>, IfPowerOfTwo;
def : Rewrite<(urem $x, imm:$c), (and $x, (add $c, -1))>, IfPowerOfTwo;

def : Rewrite<(select -1, $a, $b), (value $a)>;
def : Rewrite<(select 0, $a, $b), (value $b)>;
def : Rewrite<(select $c, $a, $a), (value $a)>;
def : Rewrite<(select (not $c), $a, $b), (select $c, $b, $a)>;

// Casts. In a result, an extension to the same width is nothing, and to a narrower one is a truncation.
def : Rewrite<(bitcast (bitcast $x)), (bitcast $x)>;
foreach op = [zext, sext, anyext] in {
  def : Rewrite<(op (op $x)), (op $x)>;
  def : Rewrite<(trunc (op $x)), (op $x)>;
}
def : Rewrite<(anyext (trunc $x)), (anyext $x)>;
def : Rewrite<(trunc (trunc $x)), (trunc $x)>;
def : Rewrite<(lo (pair $a, $b)), (value $a)>;
def : Rewrite<(hi (pair $a, $b)), (value $b)>;
def : Rewrite<(pair (lo $x), (hi $x)), (value $x)>;
def : Rewrite<(bswap i8:$x), (value $x)>;

foreach op = [zext, sext] in {
  def : Rewrite<(setne (op i1:$p), 0), (value $p)>;
  def : Rewrite<(seteq (op i1:$p), 0), (not $p)>;
}

def : Rewrite<(select $p, (i1 -1), 0), (value $p)>;
def : Rewrite<(select $p, (i1 0), -1), (not $p)>;
foreach op = [seteq, setne] in
  def : Rewrite<(op (select $p, imm:$a, imm:$b), imm:$c), (select $p, (op $a, $c), (op $b, $c))>;

multiclass Opposites<Node a, Node b> {
  def : Rewrite<(not (a $x, $y)), (b $x, $y)>;
  def : Rewrite<(not (b $x, $y)), (a $x, $y)>;
}
defm : Opposites<seteq, setne>;
defm : Opposites<setult, setuge>;
defm : Opposites<setugt, setule>;
defm : Opposites<setslt, setsge>;
defm : Opposites<setsgt, setsle>;
defm : Opposites<fsetoeq, fsetune>;
defm : Opposites<fsetone, fsetueq>;
defm : Opposites<fsetolt, fsetuge>;
defm : Opposites<fsetole, fsetugt>;
defm : Opposites<fsetogt, fsetule>;
defm : Opposites<fsetoge, fsetult>;
defm : Opposites<fsetord, fsetuno>;
