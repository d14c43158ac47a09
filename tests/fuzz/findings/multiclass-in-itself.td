class C { list<C> Earlier = !instances<C>(); }
multiclass M {
  foreach i = 0-2 in def "c" # i : C;
  defm inner : M;
}
defm outer : M;
