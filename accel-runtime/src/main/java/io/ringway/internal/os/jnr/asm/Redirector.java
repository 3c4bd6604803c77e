package io.ringway.internal.os.jnr.asm;

import io.ringway.internal.jdk.Redirect;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Changes one class's calls. It adds no branch, so the class's stack frames stay right. */
final class Redirector extends ClassVisitor {
  /** Room for the extra argument and the method handle. */
  private static final int MORE_STACK = 2;

  private static final Type OBJECT = Type.getType(Object.class);

  private final List<Redirect> redirects;
  private final Predicate<String> mustRedirect;
  private final String bridge;
  private final Map<String, Method> hooks;
  private final boolean[] used;

  // Names with their descriptors.
  private final Set<String> natives = new TreeSet<>();
  private final Set<String> redirected = new TreeSet<>();

  private final Set<String> intFields = new TreeSet<>();
  private String className = "";

  Redirector(
      ClassVisitor writer,
      List<Redirect> redirects,
      Predicate<String> mustRedirect,
      String bridge,
      Map<String, Method> hooks) {
    super(Opcodes.ASM9, writer);
    this.redirects = redirects;
    this.mustRedirect = mustRedirect;
    this.bridge = bridge;
    this.hooks = hooks;
    used = new boolean[redirects.size()];
  }

  @Override
  public void visit(
      int version,
      int access,
      String name,
      @Nullable String signature,
      @Nullable String parent,
      String @Nullable [] interfaces) {
    // Netty 4.1 is compiled for Java 6, which has stack frames but no constant method handles.
    if (version == Opcodes.V1_1 || (version & 0xffff) < Opcodes.V1_6) {
      throw new IllegalArgumentException("it is compiled for Java 5 or older");
    }
    className = name;
    super.visit(Math.max(version, Opcodes.V1_7), access, name, signature, parent, interfaces);
  }

  @Override
  public @Nullable FieldVisitor visitField(
      int access, String name, String type, @Nullable String signature, @Nullable Object value) {
    if (type.equals("I") && (access & Opcodes.ACC_STATIC) == 0) {
      intFields.add(name);
    }
    return super.visitField(access, name, type, signature, value);
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    if ((access & Opcodes.ACC_NATIVE) != 0 && mustRedirect.test(name)) {
      natives.add(name.concat(descriptor));
    }
    MethodVisitor code = super.visitMethod(access, name, descriptor, signature, exceptions);
    return new Calls(code, name, (access & Opcodes.ACC_STATIC) == 0);
  }

  @Override
  public void visitEnd() {
    natives.removeAll(redirected);
    if (!natives.isEmpty()) {
      throw new IllegalArgumentException("it has unknown native methods: " + natives);
    }
    for (int i = 0; i < used.length; i++) {
      if (!used[i] && redirects.get(i).required()) {
        throw new IllegalArgumentException("it lacks the call of " + redirects.get(i).callee());
      }
    }
  }

  private final class Calls extends MethodVisitor {
    private final String caller;
    private final boolean hasThis;

    Calls(MethodVisitor code, String caller, boolean hasThis) {
      super(Opcodes.ASM9, code);
      this.caller = caller;
      this.hasThis = hasThis;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean ofInterface) {
      boolean isStatic = opcode == Opcodes.INVOKESTATIC;
      for (int i = 0; (isStatic || opcode == Opcodes.INVOKEVIRTUAL) && i < used.length; i++) {
        Redirect redirect = redirects.get(i);
        if (name.equals(redirect.callee()) && fits(redirect, isStatic, owner, descriptor)) {
          used[i] = true;
          redirected.add(name.concat(descriptor));
          int kind = isStatic ? Opcodes.H_INVOKESTATIC : Opcodes.H_INVOKEVIRTUAL;
          callHook(redirect, new Handle(kind, owner, name, descriptor, ofInterface));
          return;
        }
      }
      super.visitMethodInsn(opcode, owner, name, descriptor, ofInterface);
    }

    private boolean fits(Redirect redirect, boolean isStatic, String owner, String descriptor) {
      String extra = redirect.extra();
      boolean hasExtra =
          extra == null || (hasThis && (extra.equals(Redirect.THIS) || intFields.contains(extra)));
      if (!hasExtra || (redirect.caller() != null && !caller.equals(redirect.caller()))) {
        return false;
      }
      List<Type> given = new ArrayList<>(List.of(Type.getArgumentTypes(descriptor)));
      if (!isStatic) {
        given.add(0, Type.getObjectType(owner));
      }
      if (extra != null) {
        given.add(extra.equals(Redirect.THIS) ? OBJECT : Type.INT_TYPE);
      }
      Method hook = hookOf(redirect);
      Type[] taken = Type.getArgumentTypes(hook);
      boolean fits = taken.length == given.size() + 1;
      for (int i = 0; fits && i < given.size(); i++) {
        fits =
            taken[i].equals(given.get(i))
                || (taken[i].equals(OBJECT) && given.get(i).getSort() == Type.OBJECT);
      }
      return fits && Type.getReturnType(hook).equals(Type.getReturnType(descriptor));
    }

    private void callHook(Redirect redirect, Handle original) {
      String extra = redirect.extra();
      if (extra != null) {
        visitVarInsn(Opcodes.ALOAD, 0);
        if (!extra.equals(Redirect.THIS)) {
          visitFieldInsn(Opcodes.GETFIELD, className, extra, "I");
        }
      }
      visitLdcInsn(original);
      String descriptor = Type.getMethodDescriptor(hookOf(redirect));
      super.visitMethodInsn(Opcodes.INVOKESTATIC, bridge, redirect.hook(), descriptor, false);
    }

    private Method hookOf(Redirect redirect) {
      return Objects.requireNonNull(hooks.get(redirect.hook()), redirect.hook());
    }

    @Override
    public void visitMaxs(int stack, int locals) {
      super.visitMaxs(stack + MORE_STACK, locals);
    }
  }
}
