// On some input, the assembly behind ISA-L 2.30's encode_deflate_icf() returns with half of xmm10
// zeroed, although Windows promises callers xmm6 to xmm15. The linker sends ISA-L's own calls
// through this wrapper, which saves them all.
extern "C" {

void* __real_encode_deflate_icf(void* next, void* end, void* bits, void* tables);

void* __wrap_encode_deflate_icf(void* next, void* end, void* bits, void* tables) {
  void* const stopped_at = __real_encode_deflate_icf(next, end, bits, tables);
  asm volatile(""
               :
               :
               : "memory", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",
                 "xmm14", "xmm15");
  return stopped_at;
}

}  // extern "C"
