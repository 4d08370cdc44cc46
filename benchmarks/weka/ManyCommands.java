import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Utils;
import weka.filters.Filter;

/**
 * Runs many of Weka's command lines in one JVM. Each line of standard input is a class and its
 * flags, with tabs between the words. A form feed ends what each command prints.
 */
public class ManyCommands {
  public static void main(String[] unused) throws Exception {
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      try {
        run(line.split("\t"));
      } catch (Exception error) {
        System.out.println("Error: " + error.toString().strip().replaceAll("\\s+", " "));
      }
      System.out.print('\f');
    }
    System.out.flush();
  }

  static void run(String[] words) throws Exception {
    Object scheme = Class.forName(words[0]).getConstructor().newInstance();
    String[] flags = Arrays.copyOfRange(words, 1, words.length);
    if (scheme instanceof Classifier classifier) {
      System.out.println(Evaluation.evaluateModel(classifier, flags));
    } else if (Utils.getFlag('b', flags)) {
      Filter.batchFilterFile((Filter) scheme, flags);
    } else {
      Filter.filterFile((Filter) scheme, flags);
    }
  }
}
