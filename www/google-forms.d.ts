// What google-forms.js finds around it when it runs.

declare const FormApp: any;

declare const QUIZ: {
  title: string;
  instructions: string;
  questions: {
    question: string;
    options: { text: string; isRight: boolean }[];
    isLong: boolean;
    points: number;
    feedback: string;
  }[];
};
