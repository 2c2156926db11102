package job.support;

import static job.support.Values.asString;
import static job.support.Values.numeric;
import static job.support.Values.plain;

import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.DoubleBinaryOperator;

/**
 * The operators of the pipeline's expressions. Arithmetic on null, or by zero, gives null; only
 * {@code eq} and {@code ne} can be true of null; and logic takes null as false.
 */
public final class Expressions {
  private Expressions() {}

  public static boolean isTrue(Object value) {
    return Boolean.TRUE.equals(plain(value));
  }

  public static boolean eq(Object a, Object b) {
    if (plain(a) instanceof Double || plain(b) instanceof Double) {
      return numeric(a) != null && numeric(b) != null && numeric(a) - numeric(b) == 0;
    }
    return Json.identity(a).equals(Json.identity(b));
  }

  public static boolean ne(Object a, Object b) {
    return !eq(a, b);
  }

  public static boolean lt(Object a, Object b) {
    return comparable(a, b) && Values.compare(a, b) < 0;
  }

  public static boolean le(Object a, Object b) {
    return comparable(a, b) && Values.compare(a, b) <= 0;
  }

  public static boolean gt(Object a, Object b) {
    return lt(b, a);
  }

  public static boolean ge(Object a, Object b) {
    return le(b, a);
  }

  /** Joins text, and adds numbers. */
  public static Object plus(Object a, Object b) {
    boolean text = plain(a) instanceof String || plain(b) instanceof String;
    return text && plain(a) != null && plain(b) != null ? asString(a) + asString(b) : apply(Double::sum, a, b);
  }

  public static Double minus(Object a, Object b) {
    return apply((x, y) -> x - y, a, b);
  }

  public static Double times(Object a, Object b) {
    return apply((x, y) -> x * y, a, b);
  }

  public static Double divide(Object a, Object b) {
    return apply((x, y) -> x / y, a, b);
  }

  public static Double remainder(Object a, Object b) {
    return apply((x, y) -> x % y, a, b);
  }

  public static Double negate(Object a) {
    return minus(0, a);
  }

  public static Double number(Object a) {
    return minus(a, 0);
  }

  public static Double abs(Object a) {
    return apply((x, unused) -> Math.abs(x), a, 0);
  }

  public static Double floor(Object a) {
    return apply((x, unused) -> Math.floor(x), a, 0);
  }

  public static Double ceil(Object a) {
    return apply((x, unused) -> Math.ceil(x), a, 0);
  }

  public static Double round(Object a) {
    return round(a, 0);
  }

  /** Halves go up. */
  public static Double round(Object a, Object digits) {
    return apply((x, d) -> Math.floor(x * Math.pow(10, d) + 0.5) / Math.pow(10, d), a, digits);
  }

  public static Double min(Object first, Object... rest) {
    return apply(Math::min, first, rest);
  }

  public static Double max(Object first, Object... rest) {
    return apply(Math::max, first, rest);
  }

  public static String lower(Object text) {
    return plain(text) == null ? null : asString(text).toLowerCase(Locale.ROOT);
  }

  public static String upper(Object text) {
    return plain(text) == null ? null : asString(text).toUpperCase(Locale.ROOT);
  }

  public static Double length(Object text) {
    return plain(text) == null ? null : (Double) (double) asString(text).length();
  }

  public static boolean contains(Object text, Object part) {
    return test(String::contains, text, part);
  }

  public static boolean startsWith(Object text, Object part) {
    return test(String::startsWith, text, part);
  }

  public static boolean endsWith(Object text, Object part) {
    return test(String::endsWith, text, part);
  }

  public static Object coalesce(Object... values) {
    return Arrays.stream(values).filter(value -> plain(value) != null).findFirst().orElse(null);
  }

  /** Java's own operator would unbox a null. */
  public static Object choose(boolean test, Object then, Object otherwise) {
    return test ? then : otherwise;
  }

  private static boolean comparable(Object a, Object b) {
    return numeric(a) != null && numeric(b) != null || plain(a) instanceof String && plain(b) instanceof String;
  }

  private static boolean test(BiPredicate<String, String> test, Object text, Object part) {
    return plain(text) != null && plain(part) != null && test.test(asString(text), asString(part));
  }

  private static Double apply(DoubleBinaryOperator operator, Object first, Object... rest) {
    Double result = numeric(first);
    for (Object each : rest) {
      Double next = numeric(each);
      result = result == null || next == null ? null : (Double) operator.applyAsDouble(result, next);
    }
    return result != null && Double.isFinite(result) ? (Double) (result + 0.0) : null;
  }
}
