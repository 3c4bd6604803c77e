package io.ringway.internal.os.jnr.asm;

import io.ringway.internal.jdk.ClassFiles;
import io.ringway.internal.jdk.Redirect;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Writes bridges, and has {@link Redirector} change classes. */
public final class AsmClassFiles implements ClassFiles {
  private static final String INSTANCE = "instance";
  private static final String OBJECT = "java/lang/Object";

  public AsmClassFiles() {}

  @Override
  public byte[] bridge(String name, Collection<Method> hooks) {
    String type = Type.getObjectType(name).getDescriptor();
    ClassWriter bridge = beginClass(Opcodes.ACC_ABSTRACT, name, OBJECT);
    bridge.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC, INSTANCE, type, null, null);

    // if (instance == null) instance = this;
    MethodVisitor constructor = beginConstructor(bridge, OBJECT);
    Label taken = new Label();
    constructor.visitFieldInsn(Opcodes.GETSTATIC, name, INSTANCE, type);
    constructor.visitJumpInsn(Opcodes.IFNONNULL, taken);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitFieldInsn(Opcodes.PUTSTATIC, name, INSTANCE, type);
    constructor.visitLabel(taken);
    constructor.visitFrame(Opcodes.F_FULL, 1, new Object[] {name}, 0, new Object[0]);
    end(constructor, Type.VOID_TYPE);

    for (Method hook : hooks) {
      String descriptor = Type.getMethodDescriptor(hook);
      int access = Opcodes.ACC_PROTECTED | Opcodes.ACC_ABSTRACT;
      bridge.visitMethod(access, virtualName(hook), descriptor, null, null);
      MethodVisitor code = begin(bridge, Opcodes.ACC_STATIC, hook.getName(), descriptor);
      code.visitFieldInsn(Opcodes.GETSTATIC, name, INSTANCE, type);
      loadArguments(code, descriptor, 0);
      code.visitMethodInsn(Opcodes.INVOKEVIRTUAL, name, virtualName(hook), descriptor, false);
      end(code, Type.getReturnType(hook));
    }
    return bridge.toByteArray();
  }

  @Override
  public byte[] bridgeEnd(String name, String bridgeName, Collection<Method> hooks) {
    ClassWriter end = beginClass(Opcodes.ACC_FINAL, name, bridgeName);
    end(beginConstructor(end, bridgeName), Type.VOID_TYPE);
    for (Method hook : hooks) {
      String descriptor = Type.getMethodDescriptor(hook);
      String owner = Type.getInternalName(hook.getDeclaringClass());
      MethodVisitor code = begin(end, 0, virtualName(hook), descriptor);
      loadArguments(code, descriptor, 1);
      code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, hook.getName(), descriptor, false);
      end(code, Type.getReturnType(hook));
    }
    return end.toByteArray();
  }

  @Override
  public byte[] redirect(
      byte[] classFile,
      List<Redirect> redirects,
      Predicate<String> mustRedirect,
      String bridgeName,
      Map<String, Method> hooks) {
    ClassReader reader = new ClassReader(classFile);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Redirector(writer, redirects, mustRedirect, bridgeName, hooks), 0);
    return writer.toByteArray();
  }

  private static String virtualName(Method hook) {
    return hook.getName().concat("$");
  }

  private static ClassWriter beginClass(int access, String name, String parent) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | access, name, null, parent, null);
    return writer;
  }

  private static MethodVisitor beginConstructor(ClassWriter writer, String parent) {
    MethodVisitor code = begin(writer, 0, "<init>", "()V");
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, parent, "<init>", "()V", false);
    return code;
  }

  private static MethodVisitor begin(ClassWriter writer, int access, String name, String type) {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC | access, name, type, null, null);
    code.visitCode();
    return code;
  }

  private static void loadArguments(MethodVisitor code, String descriptor, int firstSlot) {
    int slot = firstSlot;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
  }

  private static void end(MethodVisitor code, Type result) {
    code.visitInsn(result.getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
  }
}
