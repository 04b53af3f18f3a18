<<ABOUT>>
//
//   var player = new Touchline.<<NAME>>.Player(seed);  // one for each character
//   player.Act(state, allowed)     // draws the actions; `allowed` may list some choices' values
//   player.Odds(state, allowed)    // of each value of each choice; changes nothing
//   player.Observe(state, action)  // in place of Act, while somebody else is choosing
//   player.Reset()                 // before each new game

#nullable disable
namespace Touchline.<<NAME>>
{
    using global::System;
    using global::System.Collections;
    using global::System.Collections.Generic;
    using global::System.Globalization;

    public sealed class Player
    {
        public const double Rate = <<RATE>>;

        static readonly Field[] Columns =
        {
<<COLUMNS>>
        };
        static readonly Field[] Actions =
        {
<<ACTIONS>>
        };

        const int State = <<STATE>>, Last = <<LAST>>, Memory = <<MEMORY>>, Dice = <<DICE>>; // in the cells
        const int MemoryOut = <<MEMORY_OUT>>, Done = <<ACTION>>; // in P
        const int Size = <<SIZE>>, MemorySize = <<MEMORY_SIZE>>;
        const long Modulus = 2147483647;
        const double LeastOdds = 1e-7;

        readonly double[] cells = new double[Size], kept = new double[MemorySize];
        readonly double[] done = new double[Actions.Length], factors = new double[Size];
        readonly int[] rows = new int[Size];
        readonly List<object>[] untried = Array.ConvertAll(Actions, _ => new List<object>()); // allowed, but never used by its teacher
        readonly bool[] onlyUntried = new bool[Actions.Length];
        long random;

        public Player(long seed = 0)
        {
            Constants.CopyTo(cells, 0);
            random = Math.Abs(seed % Modulus);
            for (int i = 0; i < 8; i++) random = (random * 48271 + (random ^ (random >> 13)) + 1) % Modulus;
            random = Math.Max(1, random);
            Reset();
        }

        public void Reset()
        {
            Fill(double.NaN, Last, Actions.Length);
            Array.Clear(cells, Memory, MemorySize);
        }

        public Dictionary<string, object> Act(Dictionary<string, object> state, Dictionary<string, object> allowed = null)
        {
            Consider(state, allowed);
            for (int i = 0; i < 3 * Actions.Length; i++)
            {
                random = random * 48271 % Modulus;
                cells[Dice + i] = (double)random / Modulus;
            }
            Draw(cells);
            var chosen = new Dictionary<string, object>(Actions.Length);
            for (int n = 0; n < Actions.Length; n++)
            {
                Field each = Actions[n];
                double code = done[n] = onlyUntried[n] ? double.NaN : cells[P[Done + n]];
                if (onlyUntried[n]) chosen[each.Name] = untried[n][(int)(cells[Dice + 3 * n] * untried[n].Count)];
                else if (each.Kind == "word") chosen[each.Name] = each.Values[(int)code];
                else if (each.Kind == "number") chosen[each.Name] = code;
                else chosen[each.Name] = Math.Abs(code) <= int.MaxValue ? (object)(int)code : (long)code;
            }
            MoveOn();
            return chosen;
        }

        /// <summary>For each choice, a Dictionary&lt;object, double&gt; by its values.</summary>
        public Dictionary<string, object> Odds(Dictionary<string, object> state, Dictionary<string, object> allowed = null)
        {
            Consider(state, allowed);
            Score(cells);
            var found = new Dictionary<string, object>();
            for (int n = 0; n < Actions.Length; n++)
            {
                Field each = Actions[n];
                if (each.Kind != "word") continue;
                var odds = new Dictionary<object, double>(each.Values.Length);
                for (int i = 0; i < each.Values.Length; i++) odds[each.Values[i] ?? ""] = onlyUntried[n] ? 0 : cells[P[each.Odds + i]];
                foreach (object value in untried[n]) odds[value ?? ""] = onlyUntried[n] ? 1.0 / untried[n].Count : LeastOdds;
                found[each.Name] = odds;
            }
            return found;
        }

        public void Observe(Dictionary<string, object> state, Dictionary<string, object> action)
        {
            for (int n = 0; n < Actions.Length; n++) done[n] = Actions[n].CodeOf(Actions[n].CellOf(action));
            Read(state);
            MoveOn();
        }

        // The same four, as they are spelled in the other languages.
        public Dictionary<string, object> act(Dictionary<string, object> state, Dictionary<string, object> allowed = null) => Act(state, allowed);
        public Dictionary<string, object> odds(Dictionary<string, object> state, Dictionary<string, object> allowed = null) => Odds(state, allowed);
        public void observe(Dictionary<string, object> state, Dictionary<string, object> action) => Observe(state, action);
        public void reset() => Reset();

        void Read(Dictionary<string, object> state)
        {
            for (int i = 0; i < Columns.Length; i++) cells[State + i] = Columns[i].CodeOf(Columns[i].CellOf(state));
            Measure(cells);
        }

        void Consider(Dictionary<string, object> state, Dictionary<string, object> allowed)
        {
            for (int n = 0; n < Actions.Length; n++)
            {
                Fill(1, Actions[n].Allowed, Actions[n].Values.Length);
                untried[n].Clear();
                onlyUntried[n] = false;
            }
            if (allowed != null) foreach (var pair in allowed) Allow(pair.Key, pair.Value);
            Read(state);
            Weigh(cells);
        }

        void Allow(string name, object listed)
        {
            int n = 0;
            while (n < Actions.Length && !(Actions[n].Kind == "word" && Actions[n].IsCalled(name))) n++;
            if (n == Actions.Length) throw new ArgumentException($"allowed: '{name}' is not one of the clone's choices");
            if (listed == null) return;
            Field each = Actions[n];
            Array.Clear(cells, each.Allowed, each.Values.Length);
            bool known = false;
            if (listed is IList<int> numbers) // read without boxing
                for (int i = 0; i < numbers.Count; i++) known |= Open(n, each.PlaceOf(numbers[i])) || Untried(n, numbers[i]);
            else if (listed is IList list)
                for (int i = 0; i < list.Count; i++) known |= Open(n, each.CodeOf(list[i])) || Untried(n, list[i]);
            else if (listed is IEnumerable values && !(listed is string))
                foreach (object value in values) known |= Open(n, each.CodeOf(value)) || Untried(n, value);
            else known = Open(n, each.CodeOf(listed)) || Untried(n, listed);
            if (!known && untried[n].Count == 0) throw new ArgumentException($"allowed: nothing is listed for '{name}'; allow a value");
            if (onlyUntried[n] = !known) Fill(1, each.Allowed, each.Values.Length);
        }

        bool Open(int action, double code)
        {
            if (!double.IsNaN(code)) cells[Actions[action].Allowed + (int)code] = 1;
            return !double.IsNaN(code);
        }

        bool Untried(int action, object value)
        {
            untried[action].Add(value);
            return false;
        }

        void Fill(double value, int start, int count)
        {
            for (int i = 0; i < count; i++) cells[start + i] = value;
        }

        void MoveOn()
        {
            for (int i = 0; i < MemorySize; i++) kept[i] = cells[P[MemoryOut + i]];
            kept.CopyTo(cells, Memory);
            done.CopyTo(cells, Last);
        }

        // A name, a kind and its values; and for a choice, where its mask and its odds are kept.
        sealed class Field
        {
            public readonly string Name, Kind;
            public readonly object[] Values;
            public readonly int Allowed, Odds;
            readonly double[] numbers; // each value as a number, or NaN
            readonly int empty; // the place of null among them, or -1

            public Field(string name, string kind, object[] values, int allowed, int odds)
            {
                (Name, Kind, Values, Allowed, Odds) = (name, kind, values, allowed, odds);
                empty = Array.IndexOf(values, null);
                numbers = Array.ConvertAll(values, NumberOf);
            }

            // Whatever the letter case, and with a space, a dot or a dash for an underscore.
            public bool IsCalled(string name)
            {
                if (name.Length != Name.Length) return false;
                for (int i = 0; i < name.Length; i++) if (Plain(name[i]) != Plain(Name[i])) return false;
                return true;
            }

            public object CellOf(Dictionary<string, object> row)
            {
                if (row.TryGetValue(Name, out object value)) return value;
                foreach (var pair in row) if (IsCalled(pair.Key)) return pair.Value;
                throw new ArgumentException($"there is no column '{Name}'; add it, with null while it is absent");
            }

            // A number, or a value's place in its list. NaN is absent, or a word that the clone does not know.
            public double CodeOf(object value)
            {
                if (value is Enum) value = value.ToString();
                if (value == null || "".Equals(value)) return empty < 0 ? double.NaN : empty;
                if (Kind == "word" && value is string word)
                    for (int i = 0; i < Values.Length; i++)
                        if (word.Trim().Equals(Values[i] as string, StringComparison.OrdinalIgnoreCase)) return i;
                double number = NumberOf(value);
                if (Kind == "word") return PlaceOf(number);
                if (Math.Abs(number) > 1e12 || (double.IsNaN(number) && value is string))
                    throw new ArgumentException($"'{Name}' is {value}, where the clone learned from numbers; give one, or null");
                return number;
            }

            public double PlaceOf(double number)
            {
                for (int i = 0; i < numbers.Length; i++) if (numbers[i] == number) return i;
                return double.NaN;
            }

            static char Plain(char letter) => letter == ' ' || letter == '.' || letter == '-' ? '_' : char.ToLowerInvariant(letter);

            static double NumberOf(object value)
            {
                if (!(value is string text)) return value == null ? double.NaN : Convert.ToDouble(value, CultureInfo.InvariantCulture);
                if (bool.TryParse(text, out bool truth)) return truth ? 1 : 0;
                return double.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out double number) ? number : double.NaN;
            }
        }

        // One layer of the network. Many inputs are 0, so only the others are added, four at a time.
        void layer(double[] v, int from, int inputs, int to, int outputs, int start, double unit)
        {
            int count = 0;
            for (int i = 0; i < inputs; i++)
            {
                double x = v[P[from + i]];
                if (x != 0) { factors[count] = x * unit; rows[count++] = start + i * outputs; }
            }
            for (; count % 4 != 0; count++) { factors[count] = 0; rows[count] = start; }
            Array.Clear(v, to, outputs);
            double[] w = W;
            for (int i = 0; i < count; i += 4)
            {
                double a = factors[i], b = factors[i + 1], c = factors[i + 2], d = factors[i + 3];
                int p = rows[i], q = rows[i + 1], r = rows[i + 2], s = rows[i + 3];
                for (int j = 0; j < outputs; j++) v[to + j] += a * w[p + j] + b * w[q + j] + (c * w[r + j] + d * w[s + j]);
            }
        }

        static double[] Unpack(string[] lines)
        {
            byte[] bytes = Convert.FromBase64String(string.Concat(lines));
            var weights = new double[bytes.Length / 3];
            for (int i = 0; i < weights.Length; i++) weights[i] = (bytes[3 * i] | bytes[3 * i + 1] << 8 | bytes[3 * i + 2] << 16) - 8388607;
            return weights;
        }

        // From here on, all is written from the brain. `v` holds every number in one decision.

        // The network's inputs, and the memory for the next row.
        void Measure(double[] v)
        {
<<MEASURE>>
        }

        // The network.
        void Weigh(double[] v)
        {
<<WEIGH>>
        }

        // The odds of each choice.
        void Score(double[] v)
        {
<<SCORE>>
        }

        // The actions, given the dice.
        void Draw(double[] v)
        {
<<DRAW>>
        }

        static readonly double[] Constants =
        {
<<CONSTANTS>>
        };

        // The numbers of cells that are read out of order.
        static readonly int[] P =
        {
<<PLACES>>
        };

        // The weights, each in three bytes.
        static readonly double[] W = Unpack(new[]
        {
<<WEIGHTS>>
        });
    }
}
