import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { FIXTURES } from "../../test/support/fixtures.js";
import { scratch } from "./visible.js";

const MORE_KERNELS = `
extern __device__ int elsewhere(int);
struct Large { char bytes[9000]; };
__global__ void large(char c, Large data, int *x) { *x = data.bytes[*x] + c; }
__global__ void sample(cudaTextureObject_t t, float *x) { *x = tex1D<float>(t, *x); }
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__global__ void recurse(int *x) { *x = fibonacci(*x); }
static __global__ void __maxnreg__(40) own(int *x) { __shared__ char s[3]; s[*x] = 1; *x = s[1]; }
#if __CUDA_ARCH__ >= 900
#define RANKED __launch_bounds__(128, 2, 4)
#else
#define RANKED
#endif
__global__ void RANKED ranked(int *x) { *x = 1; }
#ifdef __CUDACC_RDC__
__global__ void call(int *x) { *x = elsewhere(*x); }
void *called = (void *)call;
#endif
// The linker drops each kernel that the host does not name.
void *named[] = { (void *)scale, (void *)transpose, (void *)search, (void *)idle, (void *)pair,
  (void *)large, (void *)sample, (void *)recurse, (void *)own, (void *)ranked };
`;

const OTHER_UNIT = `
__device__ int elsewhere(int n) { __shared__ int s[9]; volatile int a[20]; a[n] = s[n]; s[1] = n; return a[2]; }
`;

/** What CUDA C++ cannot say. */
const PTX = `.version 9.0
.target sm_90, texmode_independent
.address_size 64
.entry references(.param .u8 a, .param .texref t, .param .samplerref s, .param .u64 b) { ret; }
.entry hidden(.param .u8 a, .param .u64 b, .hidden .param .u64 h) { ret; }
.entry exact(.param .u64 .ptr .global .align 16 p) .reqntid 8, 4, 2 { ret; }
.entry blocks() .reqntid 32 .reqnctapercluster 2, 2 .blocksareclusters { ret; }
`;

const CODE = "75 80 90a 100f 120"
  .split(" ")
  .map((arch) => `-gencode=arch=compute_${arch},code=sm_${arch}`)
  .join(" ");
const ALL = `${CODE} -gencode=arch=compute_90,code=compute_90`;
const TWO = "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90,code=sm_90";

/** The flags for nvcc by output, in an order in which each has its inputs. */
const BUILDS: Readonly<Record<string, string>> = {
  "plain.o": `-c ${ALL} -Xcompiler -fPIC k.cu`,
  "plain.so": "-shared plain.o",
  "plain.a": "-lib plain.o",
  ...Object.fromEntries(
    ["none", "speed", "balance", "size"].map((mode) => [
      `${mode}.fatbin`,
      `-fatbin -arch=sm_90 --compress-mode=${mode} -Xfatbin -compress-all k.cu`,
    ]),
  ),
  "debug.fatbin": `-fatbin -G ${TWO} k.cu`,
  "lineinfo.cubin": "-cubin -lineinfo -arch=sm_120a -maxrregcount=48 k.cu",
  "unlinked.o": `-dc ${ALL} -Xcompiler -fPIC k.cu`,
  "other.o": `-dc ${ALL} -Xcompiler -fPIC other.cu`,
  "linked.so": `-shared ${CODE} unlinked.o other.o`,
  "linked.cubin": "-dlink -cubin -arch=sm_90a unlinked.o other.o",
  "lto.o": "-dc -dlto -arch=sm_90 -Xcompiler -fPIC k.cu",
  "other-lto.o": "-dc -dlto -arch=sm_90 -Xcompiler -fPIC other.cu",
  "lto.so": "-shared -dlto -arch=sm_90 lto.o other-lto.o",
  "headers.fatbin": "-fatbin -gencode=arch=compute_90,code=[sm_90,sm_120,compute_90] headers.ptx",
};

/** Builds files with the nvcc on the PATH. One that it cannot build comes with the reason. */
export function* freshFiles(): Generator<{ readonly file: string; readonly failure?: string }> {
  const write = (name: string, text: string): void => writeFileSync(join(scratch, name), text);
  write("k.cu", readFileSync(`${FIXTURES}/binaries/kernels.cu`, "utf8") + MORE_KERNELS);
  write("other.cu", OTHER_UNIT);
  write("headers.ptx", PTX);
  for (const [name, flags] of Object.entries(BUILDS)) {
    const { status, stderr, error } = spawnSync("nvcc", [...flags.split(" "), "-o", name], {
      cwd: scratch,
      encoding: "utf8",
    });
    const file = join(scratch, name);
    yield status === 0 ? { file } : { file, failure: error?.message ?? stderr.trim() };
  }
}
