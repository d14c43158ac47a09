include "machine.td"
def : Expand<(fshl i32:$a, $b, $n), (or (shl $a, (and $n, 31)), (srl $b, (sub 32, (and $n, 31))))>;
def : Expand<(i32 (zext i8:$x)), (anyext $x)>;
def : Expand<(ctpop i32:$x),
             (seq (loop (with (copy $x):$rest, (i32 0):$sum), (with (and $rest, (add $rest, -1)):$left, (add $sum, 1):$all),
                        (setne $left, 0)),
                  $all)>;

/* MESSAGES
error: for $a = 0, $b = 0, $n = 0 the pattern gives 0, but the result gives 1
 --> tests/mistakes/undefined_result.td:2:1
  |
2 | def : Expand<(fshl i32:$a, $b, $n), (or (shl $a, (and $n, 31)), (srl $b, (sub 32, (and $n, 31))))>;
  | ^^^ as `(fshl i32, i32, i32)`
  |
  = help: a node that the result uses is undefined for these, and may give anything

error: for $x = 0 the pattern gives 0, but the result gives 256
 --> tests/mistakes/undefined_result.td:3:1
  |
3 | def : Expand<(i32 (zext i8:$x)), (anyext $x)>;
  | ^^^ as `(i32 (zext i8))`

error: for $x = 0 the pattern gives 0, but the result gives 1
 --> tests/mistakes/undefined_result.td:4:1
  |
4 | def : Expand<(ctpop i32:$x),
  | ^^^ as `(ctpop i32)`
*/
