// Records a play table for `touchline clone learn`. Written by Touchline.
//
//   using var recorder = new Touchline.<<NAME>>.Recorder("me.csv", new[] { "move", "jump" });
//   recorder.Add(game, time, state, action);  // at a steady rate, with `time` in seconds
//
// Each row is added to the file at once. Give the same columns in every row, with null for
// whatever is absent.

#nullable disable
namespace Touchline.<<NAME>>
{
    using global::System;
    using global::System.Collections.Generic;
    using global::System.Globalization;
    using global::System.IO;
    using global::System.Linq;

    public sealed class Recorder : IDisposable
    {
        readonly string path, usualPlayer;
        readonly string[] actions;
        readonly StreamWriter file;
        string header;

        public Recorder(string path, string[] actions, string player = null)
        {
            (this.path, this.actions, usualPlayer) = (path, actions, player);
            header = File.Exists(path) ? File.ReadLines(path).FirstOrDefault() : null;
            file = new StreamWriter(path, append: true) { AutoFlush = true, NewLine = "\n" };
        }

        public void Add(object game, double time, Dictionary<string, object> state, Dictionary<string, object> action, string player = null)
        {
            var row = new List<(string Name, object Value)> { ("game", Convert.ToString(game, CultureInfo.InvariantCulture)), ("time", Math.Round(time, 6)) };
            if ((player ?? usualPlayer) != null) row.Add(("player", player ?? usualPlayer));
            var reserved = new[] { "game", "time", "player" }.Concat(actions);
            foreach (string name in state.Keys.OrderBy(name => name, StringComparer.Ordinal))
            {
                if (reserved.Contains(name, StringComparer.OrdinalIgnoreCase)) throw Refusal($"'{name}' cannot be a column of state; rename it");
                row.Add((name, state[name]));
            }
            foreach (string name in actions)
            {
                if (!action.ContainsKey(name)) throw Refusal($"the action has no '{name}'; give it in every row");
                row.Add((name, action[name]));
            }
            string names = string.Join(",", row.Select(each => Cell(each.Name, each.Name)));
            string line = string.Join(",", row.Select(each => Cell(each.Name, each.Value)));
            if (header == null) file.WriteLine(header = names);
            if (names != header) throw Refusal($"this row has the columns {names}, but the table has {header}; give the same, or record to another file");
            file.WriteLine(line);
        }

        public void Close() => file.Dispose();
        public void Dispose() => Close();

        // The same, as they are spelled in the other languages.
        public void add(object game, double time, Dictionary<string, object> state, Dictionary<string, object> action, string player = null) => Add(game, time, state, action, player);
        public void close() => Close();

        string Cell(string name, object value)
        {
            if (value == null) return "";
            if (value is bool truth) return truth ? "true" : "false";
            if (value is string || value is Enum)
            {
                string text = value.ToString().Replace('\r', ' ').Replace('\n', ' ');
                if (text != "" && "=+-@\t".IndexOf(text[0]) >= 0) text = "'" + text; // or a spreadsheet takes it for a formula
                return text.IndexOfAny(new[] { ',', '"' }) < 0 ? text : "\"" + text.Replace("\"", "\"\"") + "\"";
            }
            double number = value is IConvertible ? Convert.ToDouble(value, CultureInfo.InvariantCulture) : double.PositiveInfinity;
            if (Math.Abs(number) > 1e12) throw Refusal($"'{name}' is {value}; give a word, null or a number up to 1e12");
            return double.IsNaN(number) ? "" : number.ToString("R", CultureInfo.InvariantCulture);
        }

        ArgumentException Refusal(string problem) => new ArgumentException($"{path}: {problem}");
    }
}
