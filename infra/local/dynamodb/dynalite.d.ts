declare module 'dynalite/actions/*.js' {
  export default function act(
    store: object,
    input: object,
    done: (error: unknown, result?: unknown) => void,
  ): void;
}

declare module 'dynalite/validations/index.js' {
  const validations: {
    checkTypes<Input>(input: Input, types: object): Input;
    checkValidations(input: object, types: object, custom: unknown, store: object): void;
  };
  export default validations;
}

declare module 'dynalite/validations/*.js' {
  const rules: { types: object; custom?: unknown };
  export default rules;
}

declare module 'dynalite/db/index.js' {
  const db: {
    MAX_SIZE: number;
    getIndexActions(
      indexes: object[],
      before: null,
      after: object,
      table: object,
    ): { puts: { index: string; key: string; item: object }[] };
  };
  export default db;
}
