package io.ringway.internal.os.jnr;

import io.ringway.internal.jdk.Detours;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes no native call. It is here because only this package sees the ASM that jnr brings. */
public final class AsmDetours implements Detours {
  private static final Type HANDLE = Type.getType(MethodHandle.class);

  public AsmDetours() {}

  @Override
  public byte[] holderClass(String holderName) {
    ClassWriter holder = new ClassWriter(0);
    holder.visit(
        Opcodes.V17, Opcodes.ACC_FINAL, internal(holderName), null, "java/lang/Object", null);
    int access = Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE;
    holder.visitField(access, HANDLE_FIELD, HANDLE.getDescriptor(), null, null);
    return holder.toByteArray();
  }

  @Override
  public byte[] insert(
      byte[] classFile, String methodName, MethodType handleType, String holderName) {
    String methodType = handleType.dropParameterTypes(0, 1).descriptorString();
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access,
              String name,
              String type,
              @Nullable String signature,
              String @Nullable [] exceptions) {
            MethodVisitor code = super.visitMethod(access, name, type, signature, exceptions);
            return name.equals(methodName) && type.equals(methodType)
                ? new Prologue(code, handleType.descriptorString(), internal(holderName))
                : code;
          }
        },
        0);
    return writer.toByteArray();
  }

  private static String internal(String className) {
    return className.replace('.', '/');
  }

  /** {@code long n = (long) Holder.handle.invokeExact(this, ...); if (n >= 0) return n;} */
  private static final class Prologue extends MethodVisitor {
    private final String handleType;
    private final String holder;

    Prologue(MethodVisitor code, String handleType, String holder) {
      super(Opcodes.ASM9, code);
      this.handleType = handleType;
      this.holder = holder;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      visitFieldInsn(Opcodes.GETSTATIC, holder, HANDLE_FIELD, HANDLE.getDescriptor());
      int slot = 0;
      for (Type argument : Type.getArgumentTypes(handleType)) {
        visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
        slot += argument.getSize();
      }
      visitMethodInsn(
          Opcodes.INVOKEVIRTUAL, HANDLE.getInternalName(), "invokeExact", handleType, false);

      Label declined = new Label();
      visitInsn(Opcodes.DUP2);
      visitInsn(Opcodes.LCONST_0);
      visitInsn(Opcodes.LCMP);
      visitJumpInsn(Opcodes.IFLT, declined);
      visitInsn(Opcodes.LRETURN);

      visitLabel(declined);
      visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {Opcodes.LONG});
      visitInsn(Opcodes.POP2);
    }
  }
}
