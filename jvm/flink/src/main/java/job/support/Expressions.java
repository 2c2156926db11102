package job.support;

import static job.support.Values.asString;
import static job.support.Values.exact;
import static job.support.Values.isLong;
import static job.support.Values.numeric;
import static job.support.Values.plain;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;

/**
 * The operators of the pipeline's expressions. Arithmetic on null, or by zero, gives null; only
 * {@code eq} and {@code ne} can be true of null; and logic takes null as false. Arithmetic
 * gives a Double or, from a number too long for one, exact digits.
 */
public final class Expressions {
  /** Enough for a small quotient to fill a double. */
  private static final int QUOTIENT_DECIMALS = 60;
  /** No double has digits further from the point. */
  private static final int FURTHEST_DIGIT = 308;

  private Expressions() {}

  public static boolean isTrue(Object value) {
    return Boolean.TRUE.equals(plain(value));
  }

  public static boolean eq(Object a, Object b) {
    if (plain(a) instanceof Double || plain(b) instanceof Double) {
      return numeric(a) != null && numeric(b) != null && Values.compare(a, b) == 0;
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
    boolean joins = (isText(a) || isText(b)) && plain(a) != null && plain(b) != null;
    return joins ? asString(a) + asString(b) : apply(Double::sum, BigDecimal::add, a, b);
  }

  public static Object minus(Object a, Object b) {
    return apply((x, y) -> x - y, BigDecimal::subtract, a, b);
  }

  public static Object times(Object a, Object b) {
    return apply((x, y) -> x * y, BigDecimal::multiply, a, b);
  }

  public static Object divide(Object a, Object b) {
    return apply(
        (x, y) -> x / y, (x, y) -> y.signum() == 0 ? null : x.divide(y, QUOTIENT_DECIMALS, RoundingMode.HALF_UP), a, b);
  }

  public static Object remainder(Object a, Object b) {
    return apply((x, y) -> x % y, (x, y) -> y.signum() == 0 ? null : x.remainder(y), a, b);
  }

  public static Object negate(Object a) {
    return minus(0, a);
  }

  public static Object number(Object a) {
    return minus(a, 0);
  }

  public static Object abs(Object a) {
    return apply((x, unused) -> Math.abs(x), (x, unused) -> x.abs(), a, 0);
  }

  public static Object floor(Object a) {
    return apply((x, unused) -> Math.floor(x), (x, unused) -> x.setScale(0, RoundingMode.FLOOR), a, 0);
  }

  public static Object ceil(Object a) {
    return apply((x, unused) -> Math.ceil(x), (x, unused) -> x.setScale(0, RoundingMode.CEILING), a, 0);
  }

  public static Object round(Object a) {
    return round(a, 0);
  }

  /** Halves go up. */
  public static Object round(Object a, Object digits) {
    return apply((x, d) -> halfUp(x * Math.pow(10, d)) / Math.pow(10, d), Expressions::roundExactly, a, digits);
  }

  public static Object min(Object first, Object... rest) {
    return apply(Math::min, BigDecimal::min, first, rest);
  }

  public static Object max(Object first, Object... rest) {
    return apply(Math::max, BigDecimal::max, first, rest);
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

  private static boolean isText(Object value) {
    return plain(value) instanceof String && !isLong(value);
  }

  /** Adding a half first would itself round, and move a whole number of 16 digits. */
  private static double halfUp(double x) {
    double whole = Math.floor(x);
    return x - whole >= 0.5 ? whole + 1 : whole;
  }

  private static BigDecimal roundExactly(BigDecimal x, BigDecimal digits) {
    int scale = digits.intValue();
    return scale != digits.doubleValue() || Math.abs(scale) > FURTHEST_DIGIT
        ? null
        : x.add(BigDecimal.valueOf(5, scale + 1)).setScale(scale, RoundingMode.FLOOR);
  }

  private static Object applyExactly(BinaryOperator<BigDecimal> operator, Object first, Object... rest) {
    BigDecimal result = exact(first);
    for (Object each : rest) {
      BigDecimal next = exact(each);
      result = result == null || next == null ? null : operator.apply(result, next);
    }
    return result == null ? null : Values.ofExact(result);
  }

  private static Object apply(
      DoubleBinaryOperator operator, BinaryOperator<BigDecimal> onLong, Object first, Object... rest) {
    boolean anyLong = isLong(first);
    for (Object each : rest) {
      anyLong |= isLong(each);
    }
    if (anyLong) {
      return applyExactly(onLong, first, rest);
    }
    Double result = numeric(first);
    for (Object each : rest) {
      Double next = numeric(each);
      result = result == null || next == null ? null : (Double) operator.applyAsDouble(result, next);
    }
    return result != null && Double.isFinite(result) ? (Double) (result + 0.0) : null;
  }
}
