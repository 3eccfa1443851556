#!/usr/bin/env bash
# Builds fixtures/binaries/ from its .cu files, and records what cuobjdump says of each file.
#
# CUDA_12_0, CUDA_12_9 and CUDA_13_2 name folders that have that release's bin/ptxas. The PATH must
# have nvcc 13.0, cuobjdump 13.2, zip, and binutils for the host, aarch64 and x86-64 MinGW.
set -euo pipefail
: "${CUDA_12_0:?}" "${CUDA_12_9:?}" "${CUDA_13_2:?}"
root=$(cd "$(dirname "$0")/../.." && pwd)
out=$root/fixtures/binaries
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
# Outputs hold the names of their inputs, so every path below is relative.
cp "$out"/*.cu "$work"
cd "$work"
mkdir keep
export TZ=UTC

code() { for arch; do echo "-gencode=arch=compute_$arch,code=sm_$arch"; done; }
ptx() { echo "-gencode=arch=compute_$1,code=compute_$1"; }
# Without --keep, an object holds the names of nvcc's temporary files.
compile() { nvcc --keep --keep-dir keep -Xcompiler -fPIC "$@"; }

# Bare cubins. Only ptxas writes a cubin, so each release gets the same PTX, with a header it reads.
cubin() {
  local toolkit=$1 isa=$2 virtual=$3 arch=$4 name=$5
  nvcc -ptx -arch="compute_$virtual" kernels.cu -o keep/new.ptx
  sed -E "s/^\.version .*/.version $isa/; s/^\.target .*/.target sm_$arch/" keep/new.ptx >keep/k.ptx
  "$toolkit/bin/ptxas" -arch "sm_$arch" keep/k.ptx -o "$name-sm$arch.cubin"
}
cubin "$CUDA_12_0" 8.0 80 80 cuda12.0
cubin "$CUDA_12_9" 8.8 75 52 cuda12.9
cubin "$CUDA_12_9" 8.8 90 90a cuda12.9
cubin "$CUDA_12_9" 8.8 90 100a cuda12.9
cubin "$CUDA_13_2" 9.0 75 75 cuda13.2
cubin "$CUDA_13_2" 9.0 90 90a cuda13.2
cubin "$CUDA_13_2" 9.0 90 120 cuda13.2

# The same four images in each container.
images="$(code 80 90a 100f) $(ptx 90)"
nvcc -fatbin $images --compress-mode=none kernels.cu -o stored.fatbin
nvcc -fatbin $images --compress-mode=speed -Xfatbin -compress-all kernels.cu -o lz4.fatbin
nvcc -fatbin $images --compress-mode=size kernels.cu -o zstd.fatbin
compile -c $images --compress-mode=size kernels.cu -o kernels.o
compile -c $images --compress-mode=size -rdc=true kernels.cu -o unlinked.o
compile -c -gencode=arch=compute_80,code=lto_80 -rdc=true kernels.cu -o lto.o
ar rcD libkernels.a kernels.o
gcc -shared -s kernels.o -o libkernels.so.1

# embed OBJCOPY FORMAT SECTION INPUT OUTPUT
embed() { "$1" -I binary -O "$2" --rename-section ".data=$3,alloc,load,readonly,data,contents" "$4" "$5"; }
{ printf 'other data comes first\n\0'; cat zstd.fatbin; } >data.bin
embed objcopy elf64-x86-64 .rodata data.bin in-rodata.o
embed aarch64-linux-gnu-objcopy elf64-littleaarch64 .nv_fatbin zstd.fatbin aarch64.o
printf '.section .nv_fatbin,"dr"\n.incbin "zstd.fatbin"\n' | x86_64-w64-mingw32-as -o kernels.obj
x86_64-w64-mingw32-ld -shared -s -e 0 --no-insert-timestamp kernels.obj -o kernels.dll

mkdir -p demo/lib
cp libkernels.so.1 demo/lib
touch -d 1980-01-01 demo/__init__.py demo/lib/libkernels.so.1
zip -qX demo-1.0-py3-none-linux_x86_64.whl demo/__init__.py demo/lib/libkernels.so.1

# One file for each problem that `compat` and `launch` explain.
problem() { nvcc -fatbin "${@:2}" "$1.cu" -o "$1.fatbin"; }
problem jit-fallback-too-new $(code 80) $(ptx 80)
problem real-registers-512-threads $(code 103) $(ptx 103)
problem sm80-cubin-on-orin $(code 80 90 120)
compile -c -DCOMMON $(code 80 110 120) one-kernel-lacks-arch.cu -o keep/a.o
compile -c $(code 80 120) one-kernel-lacks-arch.cu -o keep/b.o
gcc -shared -s keep/a.o keep/b.o -o one-kernel-lacks-arch.so

built=(*.cubin *.fatbin *.o *.a *.so *.so.1 *.obj *.dll *.whl)
if grep -lF -e "$work" -e "$root" -e /tmp/ -e /usr/ "${built[@]}"; then
  echo "These files hold a path of this machine." >&2
  exit 1
fi
install -m 644 "${built[@]}" "$out"
cd "$root"
npx tsx scripts/cuobjdump/record.ts "${built[@]}" >"$out/binaries.jsonl"
